// (key, value) pairs as entries, for percentiles and distinct counts.
//
// In a holistic query, every entry's key is the size of the real key as a varint, and that key. The key's own
// entry has no more. A pair adds a tag, 1 + 2 * its column + its side, and the value: text for a distinct
// count, an ordered number for a percentile, or nothing for a percentile's missing value. In byte order, a
// key's own entry comes first and its values ascend. Saved results hold these bytes.
#pragma once

#include "aggregate/measures.hpp"
#include "base/varint.hpp"

namespace tallyho::holistic {

using aggregate::Measures;
using aggregate::Side;

// Marks an own entry that carries values too; see list_entries.hpp.
constexpr char kListTag = 0;

// Starts an entry's key in `arena`, and returns the place for its tag.
inline char* start_pair_key(std::string_view key, size_t room_behind, Arena& arena) {
  return copy_widely_padded(
      write_varint(arena.reserve(kLongestVarint + key.size() + room_behind), key.size()), key);
}

inline char pair_tag(size_t column, Side side) {
  return static_cast<char>(1 + 2 * column + static_cast<size_t>(side));
}

inline size_t column_of(char tag) { return (static_cast<uint8_t>(tag) - 1U) / 2; }
inline Side side_of(char tag) { return static_cast<Side>((static_cast<uint8_t>(tag) - 1U) % 2); }

struct PairKey {
  std::string_view key;
  std::string_view tagged_value;  // Empty in the key's own entry.

  static PairKey split(std::string_view whole) {
    const char* start = whole.data();
    const size_t size = read_varint(start);
    return {{start, size}, {start + size, whole.data() + whole.size()}};
  }

  bool is_pair() const { return !tagged_value.empty() && !is_list(); }
  bool is_list() const { return tagged_value.starts_with(kListTag); }
  size_t column() const { return column_of(tagged_value[0]); }
  std::string_view value() const { return tagged_value.substr(1); }
};

// Whether a padded key from outside can be split, and has a tag of these measures.
inline bool is_valid_pair_key(std::string_view whole, const Measures& measures, bool both_sides) {
  const char* start = whole.data();
  const uint64_t size = read_varint(start);
  const auto header = static_cast<size_t>(start - whole.data());
  if (header > whole.size() || size > whole.size() - header) return false;
  const PairKey pair = PairKey::split(whole);
  if (!pair.is_pair()) return !pair.is_list();
  return pair.column() < measures.holistic_columns().size() &&
         (both_sides || side_of(pair.tagged_value[0]) == Side::current);
}

}  // namespace tallyho::holistic
