// Appending words and numbers to a line.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "random.hpp"

namespace bench {

struct Digits {
  uint64_t value = 0;
  size_t width = 0;  // Filled with zeros.
  int base = 10;
};

inline void put_part(std::string& out, std::string_view text) { out += text; }

inline void put_part(std::string& out, Digits number) {
  std::array<char, 20> digits{};
  const char* end = std::to_chars(digits.begin(), digits.end(), number.value, number.base).ptr;
  const auto size = static_cast<size_t>(end - digits.data());
  if (size < number.width) out.append(number.width - size, '0');
  out.append(digits.data(), size);
}

inline void put_part(std::string& out, uint64_t number) { put_part(out, Digits{number}); }

// Appends in the order written. Draw random parts beforehand: the order of evaluation is the compiler's.
template <class... Parts>
void put(std::string& out, const Parts&... parts) {
  (put_part(out, parts), ...);
}

// Words of 3 to 16 letters, a different one for each rank.
class Vocabulary {
 public:
  explicit Vocabulary(Random random) : random_(random), offset_(random.next() >> 32) {}

  void put_word(std::string& out, uint64_t rank) const {
    Random random = random_.fork(rank);
    size_t size = random.between(3, kLongest);
    while (size < kSpelled && rank >= kWordsOfSize[size]) ++size;

    // The first letters spell the rank times a number prime to 26, which keeps the words apart.
    std::array<char, kLongest> letters{};
    uint64_t spelled = rank * 1'000'000'007 + offset_;
    for (size_t i = 0; i < kSpelled; ++i, spelled /= 26) letters[i] = static_cast<char>('a' + spelled % 26);
    uint64_t noise = random.next();
    for (size_t i = kSpelled; i < kLongest; ++i, noise >>= 7) {
      letters[i] = static_cast<char>('a' + (noise & 127) * 26 / 128);
    }
    out.append(letters.data(), size);
  }

 private:
  static constexpr size_t kLongest = 16;
  static constexpr size_t kSpelled = 7;
  static constexpr std::array<uint64_t, kSpelled> kWordsOfSize{1,       26,         676,        17'576,
                                                               456'976, 11'881'376, 308'915'776};

  Random random_;
  uint64_t offset_;
};

}  // namespace bench
