#include "aggregate/hasher.hpp"

#include <sys/random.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <chrono>
#include <functional>

namespace tallyho::aggregate {
namespace {

uint64_t scrambled(uint64_t number) { return XXH3_64bits(&number, sizeof number); }

}  // namespace

Hasher Hasher::random() {
  // The clock stands in where a sandbox forbids the call.
  auto seed = static_cast<uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
  [[maybe_unused]] const ssize_t ignored = getrandom(&seed, sizeof seed, GRND_NONBLOCK);
  Seeds seeds;
  for (uint64_t& each : seeds) each = scrambled(++seed);
  return {seeds, ~uint64_t{0}};
}

void Hasher::operator()(std::span<const std::string_view> keys, Hashes& hashes) const {
  const Hasher copy = *this;  // It stays in registers, whatever is stored.
  std::ranges::transform(keys, hashes.begin(), std::cref(copy));
}

Spread::Spread(Kind kind, unsigned level, size_t size)
    : multiplier_(scrambled(uint64_t{level} << 8 | static_cast<uint64_t>(kind)) | 1), size_(size) {}

uint64_t seeded_hash(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace tallyho::aggregate
