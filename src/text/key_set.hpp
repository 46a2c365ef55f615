#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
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
    const Signature wanted = signature(padded);
    const uint64_t hash = hash_of(wanted);
    const Signature& found = slots_[(hash & slot_mask_) ^ displacements_[hash >> bucket_shift_]];
    const bool is_listed = ((found.low ^ wanted.low) | (found.high ^ wanted.high)) == 0;
    if (padded.size() > kWholeInSignature) [[unlikely]] {
      return is_listed && has_long_key(padded);
    }
    return is_listed;
  }

  size_t memory() const;

 private:
  static constexpr size_t kWholeInSignature = 15;

  // A key's first 15 bytes, with zeros behind them, and its size up to 16.
  struct Signature {
    uint64_t low;
    uint64_t high;

    auto operator<=>(const Signature&) const = default;
  };

  static constexpr Signature kFree{0, UINT64_MAX};  // No key has that size.

  [[gnu::always_inline]] static Signature signature(std::string_view key) {
    static constexpr auto kMasks = [] {
      std::array<uint8_t, 2 * sizeof(Signature)> masks{};
      std::fill_n(masks.begin(), sizeof(Signature), 0xFF);
      return masks;
    }();
    const size_t size = std::min(key.size(), sizeof(Signature));
    const auto [low, high] = load<Signature>(&kMasks[sizeof(Signature) - size]);
    const auto bytes = load<Signature>(key.data());
    return {bytes.low & low, (bytes.high & high) << 8 | size};
  }

  uint64_t hash_of(const Signature& signature) const {
    const __uint128_t product = __uint128_t{signature.low ^ seeds_[0]} * (signature.high ^ seeds_[1]);
    return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
  }

  bool has_long_key(std::string_view key) const;
  bool try_to_place(std::vector<Signature>& signatures);

  std::string lines_;
  std::unordered_set<std::string_view> long_keys_;

  // A perfect hash table: each bucket of a few signatures has a displacement that sends them to free slots.
  std::vector<Signature> slots_;
  std::vector<uint32_t> displacements_;
  std::array<uint64_t, 2> seeds_{};
  uint64_t slot_mask_ = 0;
  int bucket_shift_ = 0;
};

}  // namespace tallyho::text
