#include "values/duration.hpp"

#include <algorithm>

#include "values/scanner.hpp"

namespace tallyho {
namespace {

// The sum of a duration's parts, whose units must descend.
class DurationSum {
 public:
  // Returns false if they are not the next part.
  bool add(std::string_view amount, std::string_view symbol) {
    const Unit* const unit = find_unit(symbol);
    if (unit == nullptr || (unit->kind != kDuration && unit->kind != kPerhapsDuration)) return false;
    const std::optional<Decimal> number = parse_decimal(amount);
    const Decimal length = unit->of(kDecimalOne).value;
    if (!number || length >= last_length_) return false;
    last_length_ = length;
    const Number part = unit->of(*number);
    too_large_ |= part.status != Number::Status::number || __builtin_add_overflow(sum_, part.value, &sum_);
    return true;
  }

  Quantity total(bool negative, QuantityKind kind = kDuration) const {
    if (too_large_ || sum_ >= kDecimalLimit || sum_ <= kNoDecimal) {
      return {{kNoDecimal, Number::Status::too_large}, kind};
    }
    return {{negative ? -sum_ : sum_, Number::Status::number}, kind};
  }

 private:
  Decimal sum_ = 0;
  Decimal last_length_ = kDecimalLimit;
  bool too_large_ = false;
};

std::string_view take_all(Scanner& text, std::string_view characters) {
  const char* const begin = text.rest().data();
  text.skip_all(characters);
  return {begin, text.rest().data()};
}

std::optional<Quantity> read_duration_in_parts(Scanner text, bool negative) {
  DurationSum sum;
  do {
    const std::string_view amount = take_all(text, "0123456789.");
    text.skip(" ");
    const std::string_view symbol = text.rest().substr(0, text.rest().find_first_of("0123456789., "));
    if (!sum.add(amount, symbol)) return std::nullopt;
    text.skip(symbol);
  } while (text.skip(", ") || text.skip(" ") || !text.done());
  return sum.total(negative);
}

// What follows the P. Java gives each part of a negative duration a sign of its own.
std::optional<Quantity> read_iso_duration(Scanner text, bool negative) {
  DurationSum sum;
  bool in_time = false;
  do {
    in_time = in_time || text.skip("T");
    const std::string_view amount = take_all(text, "-0123456789.");
    const char symbol = ascii_lower(text.one_of(in_time ? "HMS" : "WD"));
    if (!sum.add(amount, {&symbol, 1})) return std::nullopt;
  } while (!text.done());
  return sum.total(negative);
}

bool is_below_sixty(std::string_view digits) { return digits.size() == 2 && digits[0] < '6'; }

std::optional<Quantity> read_clock_duration(Scanner text, bool negative) {
  DurationSum sum;
  std::string_view hours = text.digits();
  // Python's "-1 day, 23:59:59" is not the negative of what follows its sign.
  const bool has_days = !negative && (text.skip(" day, ") || text.skip(" days, ")) && sum.add(hours, "d");
  if (has_days) hours = text.digits();
  const std::string_view minutes = text.skip(":") ? text.digits() : "";
  const std::string_view seconds = text.skip(":") ? text.rest() : "";
  if (!is_below_sixty(minutes) || !is_below_sixty(text.digits())) return std::nullopt;
  const size_t places = text.skip(".") ? text.digits().size() : 0;
  if (!text.done() || !sum.add(hours, "h") || !sum.add(minutes, "min") || !sum.add(seconds, "s")) {
    return std::nullopt;
  }
  const bool is_python = has_days || (hours.size() == 1 && places == 6);
  return sum.total(negative, is_python ? kDuration : kPerhapsDuration);
}

}  // namespace

std::optional<Quantity> read_duration(std::string_view text) {
  Scanner rest(text);
  const bool negative = rest.one_of("+-") == '-';
  if (rest.skip("P")) return read_iso_duration(rest, negative);
  if (rest.done() || !is_digit(rest.rest()[0])) return std::nullopt;
  return !text.contains(':') ? read_duration_in_parts(rest, negative) : read_clock_duration(rest, negative);
}

}  // namespace tallyho
