#include "aggregate/hasher.hpp"

#include <sys/random.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <chrono>

namespace tallyho::aggregate {
namespace {

uint64_t scrambled(uint64_t number) { return XXH3_64bits(&number, sizeof number); }

}  // namespace

Hasher Hasher::random() {
  // The clock stands in where a sandbox forbids the call.
  auto seed = static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  [[maybe_unused]] const ssize_t ignored = getrandom(&seed, sizeof seed, GRND_NONBLOCK);
  return {{scrambled(seed), scrambled(seed + 1), scrambled(seed + 2)}, ~uint64_t{0}};
}

uint64_t Hasher::of_long(std::string_view key) const {
  return XXH3_64bits_withSeed(key.data(), key.size(), seeds_[0]) & mask_;
}

Spread::Spread(Kind kind, unsigned level, size_t size)
    : multiplier_(scrambled(uint64_t{level} << 8 | static_cast<uint64_t>(kind)) | 1), size_(size) {}

uint64_t fixed_hash(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace tallyho::aggregate
