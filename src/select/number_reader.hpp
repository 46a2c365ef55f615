#pragma once

#include <optional>

#include "batch/column_batch.hpp"
#include "select/condition.hpp"
#include "select/time_reading.hpp"
#include "values/known_units.hpp"

namespace tallyho::select {

// Reads one column of a batch as numbers of one kind, and reports the values that are not.
//
// The kind is that of the field's first value in the input: from its head, or else from its LateKinds. It is
// noted in the totals, and the run fails if inputs disagree.
class NumberReader {
 public:
  // `field` is the column's place among number_fields(). A value that the `comparison` cannot be made with
  // ends the run. With `times`, the field may be of times.
  NumberReader(size_t field, const Column& texts, const ColumnBatch& batch, BatchScope& scope,
               const Condition* comparison = nullptr, TimeReading* times = nullptr);

  // The comparison's limit, in the unit that the values are read in.
  Decimal limit() const { return limit_; }

  // Calls `loop` with the fastest function that reads a row of this field. It gives kNoDecimal for a value
  // that is missing or passed over. One that is too large ends the run, but to a comparison it is beyond any
  // limit.
  void run(const auto& loop) {
    const char decimal_mark = scope_.style.decimal_mark;
    const Column& texts = texts_;
    if (kind_ == kTime) {
      loop([this](size_t row) { return read_time(row); });
    } else if (takes_plain_numbers_) {
      loop([&texts, decimal_mark, this](size_t row) {
        const Decimal value = read_number(texts[row], decimal_mark).value;
        return value != kNoDecimal || is_blank(texts[row]) ? value : read_slowly(row);
      });
    } else {
      loop([&texts, decimal_mark, this](size_t row) {
        const Decimal value = units_.read(texts[row], decimal_mark);
        return value != kNoDecimal || is_blank(texts[row]) ? value : read_slowly(row);
      });
    }
  }

 private:
  static bool is_blank(std::string_view text) { return text.empty() || text == "-"; }

  Decimal read_slowly(size_t row);
  Decimal read_time(size_t row);
  bool looks_like_time(std::string_view text) const;
  Decimal too_large(size_t row);
  void set_kind(std::optional<QuantityKind> kind);
  void settle_kind(QuantityKind met);
  std::optional<QuantityKind> kind_taken_for(const Quantity& quantity);
  bool suits_limit(QuantityKind kind) const;
  void pass_over(size_t row, const Quantity& quantity);

  size_t field_;
  const Column& texts_;
  const Column& records_;
  BatchScope& scope_;
  const Condition* comparison_;
  TimeReading* times_;
  std::optional<QuantityKind> kind_;
  Decimal limit_ = 0;
  QuantityKind limit_kind_ = kPlain;
  bool takes_plain_numbers_ = false;  // With no more checks.
  KnownUnits units_;                  // Likewise.
};

}  // namespace tallyho::select
