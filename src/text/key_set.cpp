#include "text/key_set.hpp"

#include <bit>
#include <span>
#include <utility>

#include "os/random.hpp"

namespace tallyho::text {

KeySet::KeySet(std::string lines) : lines_(std::move(lines)) {
  const size_t size = lines_.size();
  lines_.append(kPadding, '\0');
  std::vector<Signature> signatures;
  for (std::string_view rest(lines_.data(), size); !rest.empty();) {
    const std::string_view key = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(key.size() + 1);
    signatures.push_back(signature(key));
    if (key.size() > kWholeInSignature) long_keys_.insert(key);
  }
  std::ranges::sort(signatures);
  signatures.erase(std::ranges::unique(signatures).begin(), signatures.end());

  constexpr size_t kSlotsOfABucket = 4;
  const size_t slots = std::bit_ceil(signatures.size() * 3 / 2 + 2 * kSlotsOfABucket);
  slot_mask_ = slots - 1;
  displacements_.resize(slots / kSlotsOfABucket);
  bucket_shift_ = std::countl_zero(displacements_.size() - 1);
  do {
    seeds_ = {os::random_seed(), os::random_seed()};
  } while (!try_to_place(signatures));
}

// It fails, about every other time, where two signatures of a bucket have the same slot.
bool KeySet::try_to_place(std::vector<Signature>& signatures) {
  const auto bucket_of = [&](const Signature& each) { return hash_of(each) >> bucket_shift_; };
  const auto slot_of = [&](const Signature& each) { return hash_of(each) & slot_mask_; };
  const auto place_of = [&](const Signature& each) { return std::pair(bucket_of(each), slot_of(each)); };
  std::ranges::sort(signatures, {}, place_of);
  if (std::ranges::adjacent_find(signatures, {}, place_of) != signatures.end()) return false;

  slots_.assign(slot_mask_ + 1, kFree);
  for (auto next = signatures.begin(); next != signatures.end();) {
    const size_t bucket = bucket_of(*next);
    const std::span members(next, std::ranges::upper_bound(next, signatures.end(), bucket, {}, bucket_of));
    uint32_t& displacement = displacements_[bucket] = 0;
    const auto is_taken = [&](const Signature& each) {
      return slots_[slot_of(each) ^ displacement] != kFree;
    };
    while (std::ranges::any_of(members, is_taken)) {
      if (++displacement > slot_mask_) return false;
    }
    for (const Signature& each : members) slots_[slot_of(each) ^ displacement] = each;
    next += std::ssize(members);
  }
  return true;
}

bool KeySet::has_long_key(std::string_view key) const { return long_keys_.contains(key); }

size_t KeySet::memory() const {
  constexpr size_t kCostOfALongKey = 56;
  return lines_.capacity() + long_keys_.size() * kCostOfALongKey + slots_.size() * sizeof(Signature) +
         displacements_.size() * sizeof(uint32_t);
}

}  // namespace tallyho::text
