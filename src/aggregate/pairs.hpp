// (key, value) pairs as entries, for percentiles and distinct counts.
//
// In a query with pairs, every entry's key is the size of the real key as a varint, and that key. A pair adds
// a tag, 1 + 2 * its column + its side, and the value: text for a distinct count, an ordered number for a
// percentile, or nothing for a percentile's missing value. An Aggregator hashes the whole of it, so
// one hot key's pairs spread over all partitions. In byte order, a key's own entry comes first and its values
// ascend.
#pragma once

#include <optional>

#include "aggregate/measures.hpp"
#include "base/varint.hpp"

namespace tallyho::aggregate {

// Marks an own entry that carries values too; see bundles.hpp.
constexpr char kBundleTag = 0;

// Starts an entry's key in `arena`, and returns the place for its tag.
inline char* start_pair_key(std::string_view key, size_t room_behind, Arena& arena) {
  return copy_widely_padded(
      write_varint(arena.reserve(kLongestVarint + key.size() + room_behind), key.size()), key);
}

inline char pair_tag(size_t column, Side side) {
  return static_cast<char>(1 + 2 * column + static_cast<size_t>(side));
}

inline size_t column_of(char tag) { return (static_cast<uint8_t>(tag) - 1U) / 2; }

struct PairKey {
  std::string_view key;
  std::string_view tagged_value;  // Empty in the key's own entry.

  static PairKey split(std::string_view whole) {
    const char* start = whole.data();
    const size_t size = read_varint(start);
    return {{start, size}, {start + size, whole.data() + whole.size()}};
  }

  bool is_pair() const { return !tagged_value.empty() && !is_bundle(); }
  bool is_bundle() const { return tagged_value.starts_with(kBundleTag); }
  size_t column() const { return column_of(tagged_value[0]); }
  Side side() const { return static_cast<Side>((static_cast<uint8_t>(tagged_value[0]) - 1U) % 2); }
  std::string_view value() const { return tagged_value.substr(1); }
};

// Whether a padded key from outside can be split, and has a tag of one side of these measures.
bool is_valid_pair_key(std::string_view whole, const Measures& measures);

// Takes entries in which each pair occurs once. It turns the pairs of a distinct count into entries that have
// no value and a count of 1, which add up to the answer without being sorted.
class DistinctReducer final : public EntrySink {
 public:
  DistinctReducer(const Measures& measures, EntrySink& sink) : measures_(measures), sink_(sink) {}
  void add(const Entries& entries) override;

 private:
  const Measures& measures_;
  EntrySink& sink_;
};

// Takes the entries in byte order, and sends one final entry for each real key.
class PairFolder final : public EntrySink {
 public:
  PairFolder(const Measures& measures, EntrySink& sink, Budget& budget);
  void add(const Entries& entries) override;
  void finish() { batcher_.flush(); }

 private:
  void start_key(std::string_view key, const Entry& entry);
  void add_to_percentiles(const PairKey& pair, uint64_t count);

  const Measures& measures_;
  Arena keys_;
  Batcher batcher_;
  Entry current_{.count = 0};
  uint64_t* state_ = nullptr;  // Of current_, within the batcher.
  char tag_ = 0;
  uint64_t values_ = 0;  // Under the current tag: in all, and so far.
  uint64_t values_seen_ = 0;
  uint64_t next_rank_ = 0;  // No percentile is due before it.
};

}  // namespace tallyho::aggregate
