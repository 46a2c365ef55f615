#pragma once

#include <array>
#include <cstdint>

namespace tallyho::text {

// Knows the part that each character plays in a word. Immutable.
class Alphabet {
 public:
  enum class Kind : uint8_t {
    other,
    letter,  // Or mark, or decimal digit.
    han,     // A word by itself.
  };

  // Characters whose UTF-8 differs only in the last byte.
  static constexpr char32_t kPageSize = 64;

  // The characters around a given one, on its page, that are of its kind.
  struct Run {
    Kind kind;
    unsigned before = 0;
    unsigned after = 0;
  };

  Alphabet();

  static Kind kind_of(char32_t code);
  Run run_at(char32_t code) const;

 private:
  static constexpr char32_t kTabulated = 0x10000;

  // A bit for each character. Han has none, and is known by its ranges.
  std::array<uint64_t, kTabulated / kPageSize> letters_{};
};

}  // namespace tallyho::text
