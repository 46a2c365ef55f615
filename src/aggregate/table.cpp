#include "aggregate/table.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::aggregate {

namespace {

[[gnu::always_inline]] inline bool are_equal_long_keys(std::string_view a, std::string_view b) {
  if (a.size() != b.size() || b.size() > kMiddleKey) return a == b;
  using Piece [[gnu::vector_size(kShortKey)]] = uint64_t;
  Piece differences{};
#pragma GCC unroll 4
  for (const size_t at : piece_offsets(b.size())) differences |= load<Piece>(&a[at]) ^ load<Piece>(&b[at]);
  return (differences[0] | differences[1]) == 0;
}

}  // namespace

Table::Table(const StateLayout& layout, const Hasher& hasher, size_t memory_limit, Budget& budget)
    : layout_(layout),
      hasher_(hasher),
      budget_(budget),
      stride_(sizeof(Slot) + layout.words() * sizeof(uint64_t)),
      memory_limit_(memory_limit),
      long_keys_(budget) {}

inline std::string_view Table::Slot::key() const {
  if (tag() != kLongTag) return {reinterpret_cast<const char*>(this), tag() - 1};
  return {long_key() + sizeof(uint32_t), load<uint32_t>(long_key())};
}

inline Table::Slot* Table::after(Slot* slot) const {
  auto* next = reinterpret_cast<Slot*>(reinterpret_cast<char*>(slot) + stride_);
  return next == slot_at(capacity_) ? slot_at(0) : next;
}

// The key's slot, or the empty one where it belongs.
[[gnu::always_inline]] inline Table::Slot* Table::find(std::string_view key, const Probe& probe) const {
  const auto holds_key = [&](const Slot& slot) {
    if (slot.low != probe.words.low || slot.tag() != probe.tag) return false;
    return probe.tag == kLongTag ? are_equal_long_keys(slot.key(), key) : slot.high == probe.words.high;
  };
  Slot* slot = probe.slot;
  while (slot->tag() != 0 && !holds_key(*slot)) slot = after(slot);
  return slot;
}

inline bool Table::insert(Slot& slot, std::string_view key, const Probe& probe) {
  if (room() == 0) return false;
  if (probe.tag != kLongTag) {
    slot = {probe.words.low, probe.words.high, probe.tag};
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

// One call of add(). Its loops work on local copies of the table's members, which stay in registers.
class Table::Batch {
 public:
  Batch(Table& table, const Entries& entries, Outcome& outcome) : table_(table), entries_(entries), outcome_(outcome) {
    outcome.rejected_count = 0;
  }

  template <bool kWeighted>
  void add() {
    const std::span<const std::string_view> keys = entries_.keys;
    size_t longest = 0;
#pragma GCC unroll 4
    for (const std::string_view key : keys) longest = std::max(longest, key.size());
    Indexes short_keys;
    Indexes long_keys;
    size_t long_count = 0;
    if (longest <= kShortKey) {
      prepare<false>(Everything{keys.size()});
      add_short<kWeighted>(Everything{keys.size()}, short_keys);
    } else {
      for (size_t i = 0; i < keys.size(); ++i) {
        short_keys[i - long_count] = long_keys[long_count] = static_cast<uint16_t>(i);
        long_count += keys[i].size() > kShortKey ? 1 : 0;
      }
      const Picks shorts(short_keys.data(), keys.size() - long_count);
      const Picks longs(long_keys.data(), long_count);
      prepare<false>(shorts);
      prepare<true>(longs);
      approach_long(longs);
      add_short<kWeighted>(shorts, short_keys);
      add_singly<kWeighted>(longs);
    }
    if (kWeighted && table_.layout_.words() != 0) combine_states();
  }

 private:
  using Indexes = std::array<uint16_t, kBatchSize>;

  // As Picks, without the list.
  struct Everything {
    size_t count;

    size_t size() const { return count; }
    size_t operator[](size_t i) const { return i; }
  };

  template <bool kWeighted>
  static uint64_t increment(const uint64_t* counts, size_t i) {
    return (kWeighted ? counts[i] : 1) << kCountShift;
  }

  static uint64_t all_bits_if(bool condition) { return -static_cast<uint64_t>(condition); }

  // Hashes keys, and starts to fetch their first slots.
  template <bool kLong>
  [[gnu::noinline]] void prepare(auto picks) {
    const Hasher hasher = table_.hasher_;
    const std::string_view* const keys = entries_.keys.data();
    uint64_t* const hashes = outcome_.hashes.data();
    char* const slots = table_.slots_.data();
    const size_t capacity = table_.capacity_;
    const size_t stride = table_.stride_;
    for (size_t n = 0; n < picks.size(); ++n) {
      const size_t i = picks[n];
      const std::string_view key = keys[i];
      const ShortKey words = kLong ? ShortKey{hasher.of_long(key), 0} : ShortKey::of(key);
      const uint64_t hash = kLong ? words.low : hasher.of_short(words);
      char* const home = slots + scale(hash, capacity) * stride;
      __builtin_prefetch(home);
      __builtin_prefetch(home + stride - 1);
      hashes[i] = hash;
      probes_[i] = {words, reinterpret_cast<Slot*>(home), kLong ? kLongTag : key.size() + 1};
    }
  }

  template <bool kWeighted>
  void add_short(auto picks, Indexes& indexes) {
    const size_t room = table_.room();
    const bool all_fit = room >= picks.size();
    // Where most keys are new, a round that only counts the known ones is wasted.
    Picks left = all_fit && table_.mostly_new_ ? round<kWeighted, true>(picks, indexes)
                                               : count_at_home<kWeighted>(picks, indexes);
    if (room != 0 && !all_fit) return add_singly<kWeighted>(left);
    while (!left.empty()) {
      left = all_fit ? round<kWeighted, true>(left, indexes) : round<kWeighted, false>(left, indexes);
    }
    table_.mostly_new_ = room - table_.room() > picks.size() / 8;
  }

  static uint64_t differences(const Slot& slot, const Probe& probe) {
    return (slot.low ^ probe.words.low) | (slot.high ^ probe.words.high) | (slot.tag() ^ probe.tag);
  }

  // Counts the short keys that are in their first slot, as most are, and lists the others.
  template <bool kWeighted>
  [[gnu::noinline]] Picks count_at_home(auto picks, Indexes& others) {
    const uint64_t* const counts = entries_.counts;
    size_t other_count = 0;
    for (size_t n = 0; n < picks.size(); ++n) {
      const size_t i = picks[n];
      Slot& slot = *probes_[i].slot;
      const uint64_t found = all_bits_if(differences(slot, probes_[i]) == 0);
      slot.tagged_count += increment<kWeighted>(counts, i) & found;
      others[other_count] = static_cast<uint16_t>(i);
      other_count += found + 1;
    }
    return {others.data(), other_count};
  }

  // Each short key is counted in its slot, or finds it empty and is admitted or rejected, or moves on.
  template <bool kWeighted, bool kAdmits>
  [[gnu::noinline]] Picks round(auto picks, Indexes& moving) {
    const uint64_t* const counts = entries_.counts;
    uint16_t* const rejected = outcome_.indexes.data() + outcome_.rejected_count;
    size_t moving_count = 0;
    size_t empty_count = 0;
    for (size_t n = 0; n < picks.size(); ++n) {
      const size_t i = picks[n];
      const Probe& probe = probes_[i];
      Slot& slot = *probe.slot;
      const uint64_t empty = all_bits_if(slot.tagged_count == 0);
      const uint64_t found = all_bits_if(differences(slot, probe) == 0);
      if constexpr (kAdmits) {
        slot.low |= probe.words.low & empty;
        slot.high |= probe.words.high & empty;
        slot.tagged_count += (probe.tag & empty) | (increment<kWeighted>(counts, i) & (found | empty));
      } else {
        slot.tagged_count += increment<kWeighted>(counts, i) & found;
        rejected[empty_count] = static_cast<uint16_t>(i);
      }
      empty_count -= empty;
      moving[moving_count] = static_cast<uint16_t>(i);
      moving_count += (found | empty) + 1;
    }
    (kAdmits ? table_.size_ : outcome_.rejected_count) += empty_count;
    return move_on({moving.data(), moving_count});
  }

  Picks move_on(Picks picks) {
    const size_t stride = table_.stride_;
    char* const first = table_.slots_.data();
    const char* const end = first + table_.capacity_ * stride;
    for (const size_t i : picks) {
      char* const next = reinterpret_cast<char*>(probes_[i].slot) + stride;
      probes_[i].slot = reinterpret_cast<Slot*>(next == end ? first : next);
      __builtin_prefetch(next + stride - 1);
    }
    return picks;
  }

  // Brings each long key to the first slot that has its hash or is empty, and starts to fetch that key's bytes.
  [[gnu::noinline]] void approach_long(Picks picks) {
    Indexes moving;
    const std::string_view* const keys = entries_.keys.data();
    const auto harmless = reinterpret_cast<uintptr_t>(this);
    while (!picks.empty()) {
      size_t moving_count = 0;
      for (const uint16_t i : picks) {
        const Slot& slot = *probes_[i].slot;
        const uint64_t found = all_bits_if(slot.low == probes_[i].words.low);
        const uint64_t address = (slot.high & found) | (harmless & ~found);
        __builtin_prefetch(load<const char*>(&address));
        __builtin_prefetch(load<const char*>(&address) + std::min(sizeof(uint32_t) + keys[i].size(), kMiddleKey));
        moving[moving_count] = i;
        moving_count += (found | all_bits_if(slot.tagged_count == 0)) + 1;
      }
      picks = move_on({moving.data(), moving_count});
    }
  }

  template <bool kWeighted>
  [[gnu::noinline]] void add_singly(Picks picks) {
    for (const uint16_t i : picks) {
      const std::string_view key = entries_.keys[i];
      Slot* const slot = probes_[i].slot = table_.find(key, probes_[i]);
      if (slot->tag() != 0 || table_.insert(*slot, key, probes_[i])) {
        slot->tagged_count += increment<kWeighted>(entries_.counts, i);
      } else {
        outcome_.indexes[outcome_.rejected_count++] = i;
      }
    }
  }

  void combine_states() {
    std::array<uint64_t, StateLayout::kMostWords> discarded{};
    std::array<uint64_t*, kBatchSize> states;
    for (size_t i = 0; i < entries_.size(); ++i) states[i] = probes_[i].slot->state();
    for (const size_t i : outcome_.rejected()) states[i] = discarded.data();
    table_.layout_.combine(std::span(states).first(entries_.size()), entries_.states);
  }

  Table& table_;
  const Entries& entries_;
  Outcome& outcome_;
  std::array<Probe, kBatchSize> probes_;
};

void Table::add(const Entries& entries, Outcome& outcome) {
  while (!fully_grown_ && fill_limit_ < std::min(size_ + entries.size(), std::max<size_t>(key_limit_, 1))) grow();
  Batch batch(*this, entries, outcome);
  entries.counts == nullptr ? batch.add<false>() : batch.add<true>();
}

std::optional<uint64_t> Table::take_count(std::string_view key) {
  if (size_ == 0) return std::nullopt;
  const uint64_t hash = hasher_(key);
  Slot* const home = slot_at(scale(hash, capacity_));
  Slot* const slot = find(key, key.size() > kShortKey ? Probe{{hash, 0}, home, kLongTag}
                                                      : Probe{ShortKey::of(key), home, key.size() + 1});
  if (slot->tag() == 0) return std::nullopt;
  return std::exchange(slot->tagged_count, slot->tag()) >> kCountShift;
}

void Table::grow() {
  constexpr size_t kFirstCapacity = 1024;
  constexpr size_t kSmall = kMiB;
  const size_t capacity = capacity_;
  const size_t usable = memory_limit_ - std::min(memory_limit_, Block::page_size() + kPadding);
  // The old slots stand beside the new for a moment, and the long keys to come need their part too.
  const size_t beside_old = (usable - std::min(usable, slots_.size() + long_keys_.footprint())) / stride_;
  const size_t long_bytes_a_slot = long_keys_.used() * 5 / 8 / std::max<size_t>(size_, 1);
  const size_t affordable = std::min(beside_old, usable / (stride_ + long_bytes_a_slot));

  size_t wanted = std::max(kFirstCapacity, capacity * (slots_.size() < kSmall / 2 ? 4 : 2));
  if (wanted * stride_ > kSmall) wanted = (round_up(wanted * stride_ * 7 / 8, Block::kHugePage) - kPadding) / stride_;
  if (capacity == 0) {
    wanted = std::max<size_t>(std::min(wanted, affordable / 4), 2);
  } else if (wanted >= affordable || usable < kSmall) {  // Small steps would leave no room for the last.
    wanted = affordable;
    fully_grown_ = true;
  }
  if (wanted > capacity + capacity / 8) rehash(wanted);
  fill_limit_ = fully_grown_ ? capacity_ * 5 / 8 : capacity_ / 2;
}

void Table::rehash(size_t capacity) {
  const Block old = std::exchange(slots_, Block(budget_, capacity * stride_ + kPadding));
  const size_t old_capacity = std::exchange(capacity_, capacity);
  slots_.prefer_huge_pages();
  const size_t words = stride_ / sizeof(uint64_t);
  // Homes keep their order, so both arrays are passed through once, from front to back.
  for (size_t i = 0; i < old_capacity; ++i) {
    auto* const slot = reinterpret_cast<Slot*>(old.data() + i * stride_);
    if (slot->tag() == 0) continue;
    const uint64_t hash = slot->tag() == kLongTag ? slot->low : hasher_.of_short({slot->low, slot->high});
    Slot* place = slot_at(scale(hash, capacity));
    // The more frequent key gets the slot that is found sooner.
    for (; place->tag() != 0; place = after(place)) {
      if (slot->count() > place->count()) std::swap_ranges(&slot->low, &slot->low + words, &place->low);
    }
    *place = *slot;
    if (stride_ != sizeof(Slot)) std::memcpy(place->state(), slot->state(), stride_ - sizeof(Slot));
  }
}

void Table::send(EntrySink& sink) const {
  Batcher batcher(sink, layout_.words());
  std::array<Slot*, kBatchSize> taken;
  for (size_t first = 0; first < capacity_; first += taken.size()) {
    // Whether a slot is taken is a coin toss, so they are listed without a branch.
    size_t count = 0;
    for (size_t i = first; i < std::min(first + taken.size(), capacity_); ++i) {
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
  if (size_ != 0) std::memset(slots_.data(), 0, capacity_ * stride_);
  long_keys_.clear();
  size_ = 0;
}

void Table::reset(size_t memory_limit) {
  slots_ = {};
  long_keys_.release();
  memory_limit_ = memory_limit;
  capacity_ = size_ = fill_limit_ = 0;
  fully_grown_ = false;
}

}  // namespace tallyho::aggregate
