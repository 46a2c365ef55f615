#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/bytes.hpp"

namespace tallyho::text {

// An immutable set of texts. Whether it has a short one is told without a branch, since in prose that is as
// hard to predict as a coin.
class KeySet {
 public:
  // Takes keys that are not empty, each ended by a line break.
  explicit KeySet(std::string lines);
  KeySet(const KeySet&) = delete;
  KeySet& operator=(const KeySet&) = delete;

  [[gnu::always_inline]] bool contains(std::string_view padded) const {
    const uint64_t wanted = signature(padded);
    const auto [first, second] = slots_of(wanted);
    const bool is_listed = (signatures_[first] == wanted) | (signatures_[second] == wanted);
    if (static_cast<size_t>(is_listed) * padded.size() > kWholeInSignature) [[unlikely]] {
      return std::ranges::binary_search(long_keys_, padded);
    }
    return is_listed;
  }

  size_t memory() const;

 private:
  static constexpr size_t kWholeInSignature = 7;

  // A short key itself, with its size. Of a longer one, a mix of its size and both ends. It is never 0.
  [[gnu::always_inline]] static uint64_t signature(std::string_view key) {
    const size_t whole = std::min(key.size(), kWholeInSignature);
    const uint64_t start = load<uint64_t>(key.data()) & ((uint64_t{1} << 8 * whole) - 1);
    const uint64_t end = load<uint64_t>(key.data() + key.size() - whole) << 8;
    const uint64_t is_long = -static_cast<uint64_t>(key.size() > kWholeInSignature);
    return (start ^ (end * 0x9E37'79B9'7F4A'7C15 >> 8 & is_long)) | (std::min<uint64_t>(key.size(), 254) + 1)
                                                                        << 56;
  }

  // A cuckoo hash table has two places for each signature.
  std::pair<size_t, size_t> slots_of(uint64_t signature) const {
    return {signature * factors_[0] >> shift_, signature * factors_[1] >> shift_};
  }

  bool try_insert(uint64_t signature);

  std::string lines_;
  std::vector<std::string_view> long_keys_;  // In order.
  std::vector<uint64_t> signatures_;
  std::array<uint64_t, 2> factors_{};
  int shift_ = 0;
};

}  // namespace tallyho::text
