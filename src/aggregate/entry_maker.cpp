#include "aggregate/entry_maker.hpp"

#include "aggregate/bundles.hpp"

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

// `own_key(row)` makes an entry's key.
void EntryMaker::add_own_entries(const select::Selected& batch, EntrySink& sink, const auto& own_key) {
  const size_t words = measures_.side_layout().words();
  Batcher batcher(sink, words, &keys_);
  for (size_t i = 0; i < batch.keys.size(); ++i) {
    batcher.make_room();
    uint64_t* const state = batcher.append(own_key(i), 1);
    for (size_t measure = 0; words != 0 && measure < measures_.size(); ++measure) {
      if (const Decimal* numbers = batch.values[measure].numbers) {
        measures_.record(measure, numbers[i], state);
      }
    }
  }
  batcher.flush();
}

// Each carries its value of the first pair column.
void EntryMaker::add_bundles(const select::Selected& batch, Side side, EntrySink& sink) {
  const select::Values values = batch.values[measures_.pair_columns()[0].measures[0]];
  const char tag = pair_tag(0, side);
  if (values.numbers != nullptr) {
    return add_own_entries(batch, sink, [&](size_t i) {
      return keys_.commit(write_number_item(start_bundle(batch.keys[i], 1, kLongestNumberItem, keys_), tag,
                                            values.numbers[i]));
    });
  }
  add_own_entries(batch, sink, [&](size_t i) {
    const Item item{values.texts[i], 1, tag};
    return keys_.commit(item.value.empty() ? start_pair_key(batch.keys[i], 0, keys_)
                                           : item.write(start_bundle(batch.keys[i], 1, item.size(), keys_)));
  });
}

void EntryMaker::add_pairs(const select::Selected& batch, size_t column, EntrySink& sink) {
  const auto [numbers, texts] = batch.values[measures_.pair_columns()[column].measures[0]];
  const bool is_distinct = measures_.pair_columns()[column].is_distinct;
  Batcher batcher(sink, 0, &keys_);
  for (size_t i = 0; i < batch.keys.size(); ++i) {
    if (is_distinct && texts[i].empty()) continue;
    batcher.make_room();
    char* end = start_pair_key(batch.keys[i], 1 + (is_distinct ? texts[i].size() : kLongestOrdered), keys_);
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

void EntryMaker::add(const select::Selected& batch) {
  const Side side = batch.baseline && measures_.is_compared() ? Side::baseline : Side::current;
  if (side == Side::current) counted_ += batch.keys.size();
  if (measures_.size() == 0) return add({batch.keys}, side);

  FunctionSink with_states([&](const Entries& entries) { add(entries, side); });
  FunctionSink plain([&](const Entries& entries) { add({entries.keys}, side); });
  EntrySink& own = measures_.side_layout().words() == 0 ? static_cast<EntrySink&>(plain) : with_states;
  if (packing_ == Packing::bundles) {
    add_bundles(batch, side, own);
  } else if (measures_.has_pairs()) {
    add_own_entries(batch, own,
                    [&](size_t i) { return keys_.commit(start_pair_key(batch.keys[i], 0, keys_)); });
  } else {
    add_own_entries(batch, own, [&](size_t i) { return batch.keys[i]; });
  }
  const size_t bundled = packing_ == Packing::bundles ? 1 : 0;
  for (size_t column = bundled; column < measures_.pair_columns().size(); ++column) {
    add_pairs(batch, column, plain);
  }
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
