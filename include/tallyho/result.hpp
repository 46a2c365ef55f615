#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tallyho/error.hpp"

namespace tallyho {

// The shape of a result: its number columns, then its key columns.
struct Header {
  std::vector<std::string> numbers;  // "count" and the measures; or "change", X, "before" and any "surprise".
  std::vector<std::string> keys;
  bool grouped = false;             // The first key column is the group of `per`, or the time of `every`.
  bool timed = false;               // It is the time.
  bool compared = false;            // There is a baseline.
  std::optional<size_t> sorted_by;  // The number column that ranks the rows, if one does.
  uint64_t total = 0;               // The sum of the counts of all keys, shown or not.
  // Of each number column, as its values were written: "s" for durations, "B" for sizes, "%", or a currency
  // such as "$". Empty for counts and plain numbers. A column of "time" holds ISO 8601 in place of numbers.
  // One of "rate" holds shares from 0 to 1.
  std::vector<std::string> units;
  // Under `each` the keys are a field's name, which is the group, and its value. `total` then has every
  // record this many times, once for each field. It is 1 where words are counted, which differ from field to
  // field.
  size_t repeats = 1;
};

// The views last until the call that received the row returns.
struct Row {
  uint64_t count = 0;
  std::span<const std::string_view> numbers;  // Exact decimals. Empty where a measure had no values.
  std::span<const std::string_view> keys;
};

// Receives a result on the thread that started the run, once all input has been read.
class TALLYHO_API RowSink {
 public:
  virtual ~RowSink() = default;

  virtual void begin(const Header& /*header*/) {}
  virtual void row(const Row& row) = 0;
  virtual void end() {}
};

struct Summary {
  uint64_t records = 0;  // Read, whether or not they counted.
  uint64_t skipped = 0;
  std::optional<uint64_t> distinct;
  std::string strategy;
  unsigned passes = 0;
  uint64_t spilled_bytes = 0;
  size_t peak_memory = 0;
  std::vector<std::string> notes;  // What the user should hear: skipped records, rows taken as a header.
};

}  // namespace tallyho
