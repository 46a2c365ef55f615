#include "select/number_reader.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/time_search.hpp"

namespace tallyho::select {
namespace {

// For a unit that is a power of ten. A limit beyond all values stays so.
Decimal in_units_of(const Unit& unit, Decimal limit) {
  const Decimal most = kDecimalLimit / kPowersOfTen[unit.places];
  return std::clamp(limit, -most, most) * kPowersOfTen[unit.places];
}

std::string why_incomparable(const Condition& comparison, std::string_view text, QuantityKind kind) {
  const std::string filter = comparison.as_written();
  if (comparison.limit().kind == kPlain) {
    return concat(filter, " needs a unit after its number, such as ", kind == kSize ? "B or MB" : "ms or s",
                  ", since ", quote(text), " is ", a_value_of(kind));
  }
  return concat(
      filter, " compares with ", a_value_of(comparison.limit().kind), ", but ", quote(text), " is ",
      a_value_of(kind),
      kind == kPlain ? ", whose unit is not known; give the limit in that unit, as a bare number" : "");
}

}  // namespace

NumberReader::NumberReader(size_t field, const Column& texts, const ColumnBatch& batch, BatchScope& scope,
                           const Condition* comparison, TimeReading* times)
    : field_(field),
      texts_(texts),
      records_(batch.parsed.records),
      scope_(scope),
      comparison_(comparison),
      times_(times) {
  static const NumberStyle unknown;
  const NumberStyle& style = field < scope.style.numbers.size() ? scope.style.numbers[field] : unknown;
  if (!style.times) times_ = nullptr;
  if (times_ != nullptr && style.times) times_->start(scope.input, *style.times);
  if (comparison != nullptr) {
    limit_ = comparison->limit().number.value;
    limit_kind_ = comparison->limit().kind;
    if (style.implied_unit != nullptr && style.implied_unit->kind == limit_kind_) {
      limit_ = in_units_of(*style.implied_unit, limit_);
      limit_kind_ = kPlain;
    }
  }
  set_kind(style.kind || scope.turn == nullptr ? style.kind : scope.turn->known(field));
}

void NumberReader::set_kind(std::optional<QuantityKind> kind) {
  kind_ = kind;
  if (kind) scope_.totals.kinds.note(field_, *kind, scope_.name);
  takes_plain_numbers_ = kind == kPlain && suits_limit(kPlain);
}

// A value such as 5m settles nothing, unless the limit says that it is a duration.
void NumberReader::settle_kind(QuantityKind met) {
  if (met == kPerhapsDuration && limit_kind_ == kDuration) met = kDuration;
  const auto offered = met == kPerhapsDuration ? std::nullopt : std::optional(met);
  set_kind(scope_.turn == nullptr ? offered : scope_.turn->settle(field_, offered));
  if (!kind_) scope_.totals.kinds.note(field_, met, scope_.name);
}

bool NumberReader::looks_like_time(std::string_view text) const {
  const NumberStyle& style = scope_.style.numbers[field_];
  if (!style.times) return false;
  const bool is_number =
      read_quantity(text, scope_.style.decimal_mark).number.status == Number::Status::number;
  if (!is_number) return spelt_time(text, *style.times).has_value();
  return style.has_time_name && (style.times->format || formats::is_recent_unix_time(text));
}

Decimal NumberReader::read_time(size_t row) {
  const std::string_view text = texts_[row];
  if (const std::optional<Instant> time = times_->read(text)) {
    return time->seconds * kDecimalOne + Decimal{time->nanoseconds} * kPowersOfTen[9];
  }
  if (read_quantity(text, 0).number.status != Number::Status::missing &&
      !times_->stop_if_ambiguous(text, records_[row], scope_.problems)) {
    ++scope_.totals.passed_over;
    scope_.problems.note(records_[row], [&] { return times_->why_no_time(text); });
  }
  return kNoDecimal;
}

Decimal NumberReader::read_slowly(size_t row) {
  if (!kind_ && times_ != nullptr && looks_like_time(texts_[row])) settle_kind(kTime);
  if (kind_ == kTime) return read_time(row);
  // Zeros come here, and plain numbers until the end of the batch that settled their kind.
  const std::optional<Digits> digits = read_digits(texts_[row], scope_.style.decimal_mark);
  if (digits && (digits->value == 0 || takes_plain_numbers_)) return digits->decimal();

  const Quantity quantity = read_quantity(texts_[row], scope_.style.decimal_mark);
  const auto [value, status] = quantity.number;
  // A bare 0 is of every kind.
  if (status == Number::Status::missing || (quantity.kind == kPlain && value == 0)) return value;
  const std::optional<QuantityKind> kind = kind_taken_for(quantity);
  if (kind_ == kTime) return read_time(row);  // An earlier chunk has settled it.
  if (!kind) {
    pass_over(row, quantity);
    return kNoDecimal;
  }
  if (!suits_limit(*kind)) {
    scope_.problems.stop(records_[row], why_incomparable(*comparison_, texts_[row], *kind));
    return kNoDecimal;
  }
  if (kind_ && quantity.unit != nullptr) units_.learn(texts_[row], *quantity.unit);
  return status == Number::Status::too_large ? too_large(row) : value;
}

Decimal NumberReader::too_large(size_t row) {
  const std::string_view text = texts_[row];
  if (comparison_ == nullptr) {
    scope_.problems.stop(records_[row], concat(quote(text), " is too large: a value must be below 10^20"));
    return kNoDecimal;
  }
  const std::string_view front = text.substr(0, text.find_first_of("0123456789"));
  const bool negative = front.find_first_of("-(") != front.npos || front.contains("\u2212");
  return negative ? -kDecimalLimit - 1 : kDecimalLimit + 1;
}

// Nothing for a value that is to be passed over.
std::optional<QuantityKind> NumberReader::kind_taken_for(const Quantity& quantity) {
  const Number::Status status = quantity.number.status;
  if (status != Number::Status::number && status != Number::Status::too_large) return std::nullopt;
  const QuantityKind kind = quantity.kind;
  if (!kind_) settle_kind(kind);
  if (!kind_) return kind;
  // Unlike 5 among durations, 5.75 among dollars can mean only one thing.
  const bool fits = kind == kind_ || (kind == kPerhapsDuration && kind_ == kDuration) ||
                    (kind == kPlain && is_currency(*kind_));
  return fits ? kind_ : std::nullopt;
}

bool NumberReader::suits_limit(QuantityKind kind) const {
  if (limit_ == 0 || kind == limit_kind_) return true;
  return limit_kind_ == kPlain && (kind == kPercentage || is_currency(kind));
}

void NumberReader::pass_over(size_t row, const Quantity& quantity) {
  ++scope_.totals.passed_over;
  scope_.problems.note(records_[row], [&] {
    const std::string value = quote(texts_[row]);
    if (quantity.kind == kUnclear) {
      return concat(value, " is ambiguous: its letter may stand for 1000s or 1024s");
    }
    if (quantity.number.status == Number::Status::ambiguous) {
      return concat(value, " is ambiguous: its mark may be a decimal point, or may group thousands");
    }
    if (quantity.number.status == Number::Status::not_a_number) return concat(value, " is not a number");
    return concat(value, " is not ", a_value_of(kind_.value_or(kPlain)), ", as the field's first value is");
  });
}

}  // namespace tallyho::select
