#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tallyho {

// In a mask of fields, this bit says that some record parsed. Fields past the 63rd have no other.
constexpr uint64_t kRecordSeen = uint64_t{1} << 63;
constexpr uint64_t field_bit(size_t index) { return index < 63 ? uint64_t{1} << index : kRecordSeen; }

// What one filter met, by which an empty result is explained.
struct FilterTotals {
  static constexpr size_t kMostSamples = 5;

  uint64_t tested = 0;
  uint64_t kept = 0;
  // Where it reads numbers or times: the values that were such, and those that were something else.
  uint64_t readable = 0;
  uint64_t unreadable = 0;
  std::vector<std::string> samples;  // Its first values, each once. Complete only if no record was counted.

  void add_sample(std::string_view value);
  void add_samples(std::span<const std::string_view> values);
  void add(const FilterTotals& later);
};

// The kinds of value that were read from the query's fields of numbers.
struct KindsMet {
  struct Entry {
    uint32_t field = 0;
    std::string kind;   // A QuantityKind.
    std::string input;  // Of those that had it, the first by name. It is not saved.
  };

  std::vector<Entry> entries;  // Each field and kind once, in the order that they were met.

  bool has(size_t field, std::string_view kind) const;
  void note(size_t field, std::string_view kind, std::string_view input);
  void add(const KindsMet& later);
  // In an order that does not depend on that of the inputs.
  KindsMet sorted() const;
};

// In Unix seconds.
struct TimeRange {
  int64_t earliest = 0;
  int64_t latest = 0;
};

inline void widen(std::optional<TimeRange>& range, TimeRange more) {
  if (range) more = {std::min(range->earliest, more.earliest), std::max(range->latest, more.latest)};
  range = more;
}

// How --vs-before divided the records.
struct TimeSplit {
  uint64_t before = 0;
  std::optional<TimeRange> times;  // Of both sides.
};

// What some records held besides keys. It does not depend on where chunks were cut. Saved results keep it, so
// that a merge reports what one run would.
struct Totals {
  uint64_t records = 0;            // With those that were skipped or filtered out.
  uint64_t skipped = 0;            // Records that did not parse, or had no readable time.
  uint64_t passed_over = 0;        // Values that are not numbers of their field's kind.
  uint64_t counted = 0;            // The sum of all keys' counts, without the baseline.
  uint64_t fields_seen = 0;        // Whatever the filters say.
  std::string first_problem;       // "FILE:LINE: reason"
  std::vector<std::string> notes;  // The first few.
  std::vector<std::string> names;  // Of some fields that the inputs have, for suggestions.

  uint64_t invalid_bytes = 0;         // Of UTF-8, in text that was split into words.
  std::vector<FilterTotals> filters;  // In the order that records meet them; any behind the last met nothing.
  FilterTotals times;
  std::optional<TimeRange> times_removed;  // By --since and --until.
  KindsMet kinds;
  std::vector<FilterTotals> rates;  // Of their tests, which keep the records that pass.
  TimeSplit split;

  // Adds those of later records.
  void add(const Totals& later);

  // Drops what depends on the names and the order of the inputs.
  void drop_texts();
};

}  // namespace tallyho
