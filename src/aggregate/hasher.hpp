#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/bytes.hpp"

namespace tallyho::aggregate {

// Keys of up to this size are handled as two words.
constexpr size_t kShortKey = 16;

struct ShortKey {
  uint64_t low;
  uint64_t high;

  // The bytes of a padded short key, with zeros behind them.
  static ShortKey of(std::string_view key) {
    static constexpr auto kMasks = [] {
      std::array<uint8_t, 2 * kShortKey> bytes{};
      for (size_t i = 0; i < kShortKey; ++i) bytes[i] = 0xFF;
      return bytes;
    }();
    const uint8_t* mask = kMasks.data() + kShortKey - key.size();
    return {load<uint64_t>(key.data()) & load<uint64_t>(mask),
            load<uint64_t>(key.data() + 8) & load<uint64_t>(mask + 8)};
  }
};

using Hashes = std::array<uint64_t, kBatchSize>;

// Keys come from strangers, so each run hashes them with its own seed.
class Hasher {
 public:
  static Hasher random();
  // For tests: every key has the same hash.
  static Hasher colliding() { return {{}, 0}; }

  uint64_t of_short(ShortKey key, size_t size) const {
    const __uint128_t product =
        __uint128_t{key.low ^ seeds_[0]} * (key.high ^ (seeds_[1] + size * seeds_[2]));
    return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) & mask_;
  }

  uint64_t of_long(std::string_view key) const;

  uint64_t operator()(std::string_view key) const {
    return key.size() <= kShortKey ? of_short(ShortKey::of(key), key.size()) : of_long(key);
  }

  void operator()(std::span<const std::string_view> keys, Hashes& hashes) const {
    const Hasher local = *this;  // Stores to `hashes` cannot change a copy, so it stays in registers.
    for (size_t i = 0; i < keys.size(); ++i) {
      const std::string_view key = keys[i];
      hashes[i] = key.size() <= kShortKey ? local.of_short(ShortKey::of(key), key.size()) : of_long(key);
    }
  }

 private:
  Hasher(std::array<uint64_t, 3> seeds, uint64_t mask) : seeds_(seeds), mask_(mask) {}

  std::array<uint64_t, 3> seeds_;
  uint64_t mask_;
};

// Maps hashes to 0 .. size - 1. Spreads of different kinds or levels are independent, so the keys of one
// partition still fill a whole table, or all of its own partitions.
class Spread {
 public:
  enum class Kind : uint8_t { slots, partitions, buckets };

  Spread(Kind kind, unsigned level, size_t size);

  size_t operator()(uint64_t hash) const {
    return static_cast<size_t>(__uint128_t{hash * multiplier_} * size_ >> 64);
  }
  size_t size() const { return size_; }

 private:
  uint64_t multiplier_;
  size_t size_;
};

// The same on every machine and in every release.
uint64_t fixed_hash(std::string_view bytes, uint64_t seed = 0);

}  // namespace tallyho::aggregate
