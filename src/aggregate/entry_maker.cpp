#include "aggregate/entry_maker.hpp"

#include "aggregate/pairs.hpp"

namespace tallyho::aggregate {

size_t EntryMaker::memory(const Measures& measures, size_t longest_record) {
  const size_t arenas = !measures.has_pairs() ? 0 : measures.is_compared() ? 2 : 1;
  // Two blocks, each for a key that escapes or a value have doubled.
  return arenas * (4 * longest_record + 12 * kKiB);
}

void EntryMaker::trim() {
  keys_.release();
  sided_keys_.release();
}

void EntryMaker::add(const select::Selected& batch) {
  const Side side = batch.baseline && measures_.is_compared() ? Side::baseline : Side::current;
  if (side == Side::current) counted_ += batch.keys.size();
  if (measures_.size() == 0) return add({batch.keys}, side);

  FunctionSink with_states([&](const Entries& entries) { add(entries, side); });
  FunctionSink plain([&](const Entries& entries) { add({entries.keys}, side); });
  add_own_entries(batch, measures_.side_layout().words() == 0 ? static_cast<EntrySink&>(plain) : with_states);
  for (size_t column = 0; column < measures_.pair_columns().size(); ++column) add_pairs(batch, column, plain);
}

char* EntryMaker::start_pair_key(std::string_view key, size_t room_behind) {
  return copy_padded(write_varint(keys_.reserve(kLongestVarint + key.size() + room_behind), key.size()), key);
}

void EntryMaker::add_own_entries(const select::Selected& batch, EntrySink& sink) {
  Batcher batcher(sink, measures_.side_layout().words(), &keys_);
  for (size_t i = 0; i < batch.keys.size(); ++i) {
    batcher.make_room();
    const std::string_view key = batch.keys[i];
    uint64_t* const state =
        batcher.append(measures_.has_pairs() ? keys_.commit(start_pair_key(key, 0)) : key, 1);
    for (size_t measure = 0; measure < measures_.size(); ++measure) {
      if (const Decimal* numbers = batch.values[measure].numbers) {
        measures_.record(measure, numbers[i], state);
      }
    }
  }
  batcher.flush();
}

void EntryMaker::add_pairs(const select::Selected& batch, size_t column, EntrySink& sink) {
  const auto [numbers, texts] = batch.values[measures_.pair_columns()[column].measures[0]];
  const bool is_distinct = measures_.pair_columns()[column].is_distinct;
  Batcher batcher(sink, 0, &keys_);
  for (size_t i = 0; i < batch.keys.size(); ++i) {
    if (is_distinct && texts[i].empty()) continue;
    batcher.make_room();
    char* end = start_pair_key(batch.keys[i], 1 + (is_distinct ? texts[i].size() : kLongestOrdered));
    *end++ = pair_tag(column, Side::current);
    if (is_distinct) {
      end = copy_padded(end, texts[i]);
    } else if (numbers[i] != kNoDecimal) {
      end = write_ordered(end, numbers[i]);
    }
    batcher.append(keys_.commit(end), 1);
  }
  batcher.flush();
}

void EntryMaker::add(const Entries& entries, Side side) {
  if (!measures_.is_compared() || (side == Side::current && entries.counts == nullptr)) {
    return sink_.add(entries);
  }
  const size_t words = measures_.layout().words();
  Batcher batcher(sink_, words, &sided_keys_);
  for (size_t i = 0; i < entries.size(); ++i) {
    const Entry entry = entries[i];
    batcher.make_room();
    if (const PairKey pair = measures_.has_pairs() ? PairKey::split(entry.key) : PairKey{}; pair.is_pair()) {
      char* const key = sided_keys_.reserve(entry.key.size());
      char* const end = copy_padded(key, entry.key);
      *(end - pair.tagged_value.size()) = pair_tag(pair.column(), side);
      batcher.append({sided_keys_.commit(end), entry.count});
    } else {
      measures_.place_on_side(entry, side,
                              batcher.append(entry.key, side == Side::current ? entry.count : 0));
    }
  }
  batcher.flush();
}

}  // namespace tallyho::aggregate
