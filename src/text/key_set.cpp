#include "text/key_set.hpp"

#include <bit>
#include <utility>

#include "os/random.hpp"

namespace tallyho::text {

KeySet::KeySet(std::string lines) : lines_(std::move(lines)) {
  const size_t size = lines_.size();
  lines_.append(kPadding, '\0');
  std::vector<uint64_t> all;
  for (std::string_view rest(lines_.data(), size); !rest.empty();) {
    const std::string_view key = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(key.size() + 1);
    all.push_back(signature(key));
    if (key.size() > kWholeInSignature) long_keys_.push_back(key);
  }
  std::ranges::sort(long_keys_);

  // Below half full, nearly any factors will do. Keys in a series may need several tries.
  constexpr size_t kTriesAtOneSize = 8;
  size_t tries = 0;
  do {
    signatures_.assign(std::bit_ceil(all.size() * 5 / 2 + 2) << tries++ / kTriesAtOneSize, 0);
    shift_ = std::countl_zero(signatures_.size() - 1);
    factors_ = {os::random_seed() | 1, os::random_seed() | 1};
  } while (!std::ranges::all_of(all, [&](uint64_t signature) { return try_insert(signature); }));
}

bool KeySet::try_insert(uint64_t signature) {
  constexpr int kMostMoves = 100;
  auto [slot, other] = slots_of(signature);
  if (signatures_[slot] == signature || signatures_[other] == signature) return true;
  for (int moves = 0; moves < kMostMoves; ++moves) {
    signature = std::exchange(signatures_[slot], signature);
    if (signature == 0) return true;
    const auto [first, second] = slots_of(signature);
    slot = slot == first ? second : first;
  }
  return false;
}

size_t KeySet::memory() const {
  return lines_.capacity() + long_keys_.capacity() * sizeof(std::string_view) +
         signatures_.size() * sizeof(uint64_t);
}

}  // namespace tallyho::text
