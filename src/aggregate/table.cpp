#include "aggregate/table.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::aggregate {

Table::Table(const StateLayout& layout, const Hasher& hasher, size_t memory_limit, Budget& budget)
    : layout_(layout),
      hasher_(hasher),
      budget_(budget),
      stride_(sizeof(Slot) + layout.words() * sizeof(uint64_t)),
      memory_limit_(memory_limit),
      home_of_(Spread::Kind::slots, 0, 0),
      long_keys_(budget) {}

std::string_view Table::Slot::key() const {
  if (tag() != kLongTag) return {reinterpret_cast<const char*>(this), tag() - 1};
  return {long_key() + sizeof(uint32_t), load<uint32_t>(long_key())};
}

inline Table::Slot* Table::after(Slot* slot) const {
  auto* next = reinterpret_cast<Slot*>(reinterpret_cast<char*>(slot) + stride_);
  return next == slot_at(home_of_.size()) ? slot_at(0) : next;
}

// The key's slot, or the empty one where it belongs.
inline Table::Slot* Table::find(std::string_view key, const Probe& probe) const {
  Slot* slot = probe.home;
  if (key.size() <= kShortKey) {
    while (slot->tag() != 0 && ((slot->low ^ probe.words.low) | (slot->high ^ probe.words.high) |
                                (slot->tag() ^ (key.size() + 1))) != 0) {
      slot = after(slot);
    }
  } else {
    while (slot->tag() != 0 &&
           (slot->low != probe.words.low || slot->tag() != kLongTag || slot->key() != key)) {
      slot = after(slot);
    }
  }
  return slot;
}

// Hashes the keys and starts to fetch their slots. Returns the number of long ones.
size_t Table::prepare(std::span<const std::string_view> keys, Probes& probes, Hashes& hashes) const {
  // Copies stay in registers, whatever is stored.
  const Hasher hasher = hasher_;
  const Spread home_of = home_of_;
  char* const slots = slots_.data();
  const size_t stride = stride_;
  size_t long_keys = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    const std::string_view key = keys[i];
    ShortKey words{};
    uint64_t hash = 0;
    if (key.size() <= kShortKey) [[likely]] {
      words = ShortKey::of(key);
      hash = hasher.of_short(words, key.size());
    } else {
      words.low = hash = hasher_.of_long(key);
      ++long_keys;
    }
    char* const home = slots + home_of(hash) * stride;
    __builtin_prefetch(home);
    __builtin_prefetch(home + sizeof(Slot));
    hashes[i] = hash;
    probes[i] = {words, reinterpret_cast<Slot*>(home)};
  }
  return long_keys;
}

// Counts the short keys whose home slot is theirs or free, and lists the others. Most keys end here, and no
// branch depends on which do: an entry that is passed over goes to a dummy slot.
template <bool kWeighted>
size_t Table::count_at_home(const Entries& entries, const Probes& probes, uint16_t* others) {
  const std::span<const std::string_view> keys = entries.keys;
  const uint64_t* const counts = entries.counts;
  const uint64_t closed = room() >= keys.size() ? 0 : 1;
  Slot dummy{};
  size_t inserted = 0;
  size_t other_count = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    const auto [words, home] = probes[i];
    const uint64_t tag = keys[i].size() + 1;
    const uint64_t tagged_count = home->tagged_count;
    const uint64_t differences =
        (home->low ^ words.low) | (home->high ^ words.high) | ((tagged_count & kLongTag) ^ tag);
    const uint64_t obstacles = std::min(differences, tagged_count | closed) | (tag > kShortKey + 1 ? 1 : 0);
    const uint64_t passed_over = obstacles != 0 ? 1 : 0;
    const std::array<Slot*, 2> targets{home, &dummy};
    *targets[passed_over] = {words.low, words.high,
                             (tagged_count | tag) + ((kWeighted ? counts[i] : 1) << kCountShift)};
    inserted += (tagged_count | obstacles) == 0 ? 1 : 0;
    others[other_count] = static_cast<uint16_t>(i);
    other_count += passed_over;
  }
  size_ += inserted;
  return other_count;
}

inline bool Table::insert(Slot& slot, std::string_view key, const Probe& probe) {
  if (room() == 0) return false;
  if (key.size() <= kShortKey) {
    slot = {probe.words.low, probe.words.high, key.size() + 1};
  } else {
    const size_t allowance = memory_limit_ - std::min(memory_limit_, slots_.size() + long_keys_.footprint());
    char* const copy = long_keys_.try_reserve(sizeof(uint32_t) + key.size(), allowance);
    if (copy == nullptr) return false;
    store(copy, static_cast<uint32_t>(key.size()));
    long_keys_.commit(copy_padded(copy + sizeof(uint32_t), key));
    slot = {probe.words.low, reinterpret_cast<uintptr_t>(copy), kLongTag};
    longest_key_ = std::max(longest_key_, key.size());
  }
  ++size_;
  return true;
}

inline bool Table::count_anywhere(const Entries& entries, size_t index, const Probe& probe) {
  const std::string_view key = entries.keys[index];
  Slot* const slot = find(key, probe);
  if (slot->tag() == 0 && !insert(*slot, key, probe)) return false;
  if (entries.counts == nullptr) {
    slot->tagged_count += 1 << kCountShift;
  } else {
    slot->tagged_count += entries.counts[index] << kCountShift;
    layout_.combine(slot->state(), entries.states + index * entries.state_words);
  }
  // A hot key takes its home from a cold one, which only moves further along the same run of slots.
  if (slot->count() > 2 * probe.home->count() + 8) [[unlikely]] {
    std::swap_ranges(&slot->low, slot->state() + layout_.words(), &probe.home->low);
  }
  return true;
}

void Table::add(const Entries& entries, Outcome& outcome) {
  while (!fully_grown_ && fill_limit_ < std::min(size_ + entries.size(), std::max<size_t>(key_limit_, 1)))
    grow();
  Probes probes;
  const size_t long_keys = prepare(entries.keys, probes, outcome.hashes);

  Picks others = pick_all(entries);
  uint16_t* const indexes = outcome.indexes.data();
  if (long_keys < entries.size() / 2 && (entries.counts == nullptr || layout_.words() == 0)) {
    others = {indexes, entries.counts == nullptr ? count_at_home<false>(entries, probes, indexes)
                                                 : count_at_home<true>(entries, probes, indexes)};
  }
  if (long_keys != 0) {
    // Whatever the slot holds: prefetching a wrong address does no harm.
    for (const size_t i : others) {
      const char* const bytes =
          probes[i].home->tag() == kLongTag ? probes[i].home->long_key() : slots_.data();
      __builtin_prefetch(bytes);
      __builtin_prefetch(bytes + std::min<size_t>(entries.keys[i].size(), 64));
    }
  }
  size_t rejected = 0;
  for (const uint16_t i : others) {
    if (!count_anywhere(entries, i, probes[i])) indexes[rejected++] = i;
  }
  outcome.rejected_count = rejected;
}

std::optional<uint64_t> Table::take_count(std::string_view key) {
  if (size_ == 0) return std::nullopt;
  Probes probes;
  Hashes hashes;
  prepare({&key, 1}, probes, hashes);
  Slot* const slot = find(key, probes[0]);
  if (slot->tag() == 0) return std::nullopt;
  return std::exchange(slot->tagged_count, slot->tag()) >> kCountShift;
}

void Table::grow() {
  constexpr size_t kFirstCapacity = 1024;
  constexpr size_t kSmall = kMiB;
  const size_t capacity = home_of_.size();
  const size_t usable = memory_limit_ - std::min(memory_limit_, Block::page_size() + kPadding);
  // The old slots stand beside the new for a moment, and the long keys to come need their part too.
  const size_t beside_old = (usable - std::min(usable, slots_.size() + long_keys_.footprint())) / stride_;
  const size_t long_bytes_a_slot = long_keys_.used() * 5 / 8 / std::max<size_t>(size_, 1);
  const size_t affordable = std::min(beside_old, usable / (stride_ + long_bytes_a_slot));

  size_t wanted = std::max(kFirstCapacity, capacity * (slots_.size() < kSmall / 2 ? 4 : 2));
  if (capacity == 0) {
    wanted = std::max<size_t>(std::min(wanted, affordable / 4), 2);
  } else if (wanted >= affordable || usable < kSmall) {  // Small steps would leave no room for the last.
    wanted = affordable;
    fully_grown_ = true;
  }
  if (wanted > capacity + capacity / 8) rehash(wanted);
  fill_limit_ = fully_grown_ ? home_of_.size() * 5 / 8 : home_of_.size() / 2;
}

void Table::rehash(size_t capacity) {
  const Block old = std::exchange(slots_, Block(budget_, capacity * stride_ + kPadding));
  const size_t old_capacity = std::exchange(home_of_, Spread(Spread::Kind::slots, 0, capacity)).size();
  slots_.prefer_huge_pages();
  // Homes keep their order, so both arrays are passed through once, from front to back.
  for (size_t i = 0; i < old_capacity; ++i) {
    const auto* slot = reinterpret_cast<const Slot*>(old.data() + i * stride_);
    if (slot->tag() == 0) continue;
    const uint64_t hash =
        slot->tag() == kLongTag ? slot->low : hasher_.of_short({slot->low, slot->high}, slot->tag() - 1);
    Slot* place = slot_at(home_of_(hash));
    while (place->tag() != 0) place = after(place);
    *place = *slot;
    if (stride_ != sizeof(Slot)) std::memcpy(place->state(), slot + 1, stride_ - sizeof(Slot));
  }
}

void Table::send(EntrySink& sink) const {
  Batcher batcher(sink, layout_.words());
  std::array<Slot*, kBatchSize> taken;
  for (size_t first = 0; first < home_of_.size(); first += taken.size()) {
    // Whether a slot is taken is a coin toss, so they are listed without a branch.
    size_t count = 0;
    for (size_t i = first; i < std::min(first + taken.size(), home_of_.size()); ++i) {
      taken[count] = slot_at(i);
      count += slot_at(i)->tag() != 0 ? 1 : 0;
    }
    if (longest_key_ > kShortKey) {
      for (const Slot* slot : std::span(taken).first(count)) __builtin_prefetch(slot->long_key());
    }
    for (Slot* slot : std::span(taken).first(count))
      batcher.push({slot->key(), slot->count(), slot->state()});
  }
  batcher.flush();
}

void Table::clear() {
  if (size_ != 0) std::memset(slots_.data(), 0, home_of_.size() * stride_);
  long_keys_.clear();
  size_ = 0;
}

void Table::reset(size_t memory_limit) {
  slots_ = {};
  home_of_ = Spread(Spread::Kind::slots, 0, 0);
  long_keys_.release();
  memory_limit_ = memory_limit;
  size_ = fill_limit_ = 0;
  fully_grown_ = false;
}

}  // namespace tallyho::aggregate
