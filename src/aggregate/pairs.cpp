#include "aggregate/pairs.hpp"

#include "base/fail.hpp"

namespace tallyho::aggregate {

bool is_valid_pair_key(std::string_view whole, const Measures& measures) {
  const char* start = whole.data();
  const uint64_t size = read_varint(start);
  const auto header = static_cast<size_t>(start - whole.data());
  if (header > whole.size() || size > whole.size() - header) return false;
  const PairKey pair = PairKey::split(whole);
  if (!pair.is_pair()) return !pair.is_bundle();
  return pair.column() < measures.pair_columns().size() && pair.side() == Side::current;
}

void DistinctReducer::add(const Entries& entries) {
  Batcher batcher(sink_, measures_.layout().words());
  for (size_t i = 0; i < entries.size(); ++i) {
    Entry entry = entries[i];
    const PairKey pair = PairKey::split(entry.key);
    if (pair.is_pair() && measures_.pair_columns()[pair.column()].is_distinct) {
      entry.key.remove_suffix(pair.value().size());
      entry.count = 1;
    }
    batcher.push(entry);
  }
  batcher.flush();
}

PairFolder::PairFolder(const Measures& measures, EntrySink& sink, Budget& budget)
    : measures_(measures), keys_(budget), batcher_(sink, measures.final_layout().words(), &keys_) {}

void PairFolder::add(const Entries& entries) {
  for (size_t i = 0; i < entries.size(); ++i) {
    const Entry entry = entries[i];
    const PairKey pair = PairKey::split(entry.key);
    if (!pair.is_pair()) {
      start_key(pair.key, entry);
      continue;
    }
    if (state_ == nullptr) fail("a saved result has values without their key");
    const Measures::PairColumn& column = measures_.pair_columns()[pair.column()];
    if (!column.is_distinct) {
      add_to_percentiles(pair, entry.count);
      continue;
    }
    for (const size_t measure : column.measures) {
      measures_.add_distinct(measure, pair.side(), pair.value().empty() ? entry.count : 1, state_);
    }
  }
}

void PairFolder::start_key(std::string_view key, const Entry& entry) {
  batcher_.make_room();
  state_ = batcher_.append(keys_.copy(key), entry.count);
  std::fill_n(state_, measures_.final_layout().words(), 0);
  std::memcpy(state_, entry.state, measures_.layout().words() * sizeof(uint64_t));
  current_ = {{}, entry.count, state_};
  tag_ = 0;
}

void PairFolder::add_to_percentiles(const PairKey& pair, uint64_t count) {
  if (std::exchange(tag_, pair.tagged_value[0]) != pair.tagged_value[0]) {
    values_ = measures_.count(current_, pair.side());
    values_seen_ = next_rank_ = 0;
  }
  if (pair.value().empty()) {
    values_ -= std::min(values_, count);
    return;
  }
  const uint64_t seen_before = std::exchange(values_seen_, values_seen_ + count);
  if (values_seen_ < next_rank_) return;
  next_rank_ = UINT64_MAX;
  for (const size_t measure : measures_.pair_columns()[pair.column()].measures) {
    const uint64_t rank = measures_.percentile_rank(measure, values_);
    if (rank > values_seen_) {
      next_rank_ = std::min(next_rank_, rank);
    } else if (rank > seen_before) {
      measures_.set_percentile(measure, pair.side(), read_ordered(pair.value()), state_);
    }
  }
}

}  // namespace tallyho::aggregate
