#include "values/digit_dates.hpp"

#include "base/fail.hpp"
#include "values/number.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

// Empty unless the text is a whole number. A column with gaps comes out of pandas as 2024.0.
std::string_view digits_of(std::string_view text) {
  Scanner number(trim_spaces(text));
  const std::string_view digits = number.digits();
  number.skip(".0");
  return number.done() ? digits : std::string_view();
}

bool is_recent_year(std::string_view digits) { return digits.starts_with("19") || digits.starts_with("20"); }

// From the year down to the month, day, hour, minute, second or millisecond.
std::optional<SpeltTime> parse_from_year(std::string_view digits) {
  constexpr std::string_view kStartOfYear = "00000101000000";
  constexpr size_t kToSeconds = kStartOfYear.size();
  const size_t size = digits.size();
  if (size == kToSeconds + 3) {
    return parse_spelt_time(concat(digits.substr(0, kToSeconds), '.', digits.substr(kToSeconds)));
  }
  if (size < 4 || size > kToSeconds || size % 2 != 0) return std::nullopt;
  return parse_spelt_time(concat(digits, kStartOfYear.substr(size)));
}

// Also true of 240131 and 31012024, which could mean several dates and so are not read.
bool looks_like_date(std::string_view digits) {
  const auto is_date = [](const auto&... parts) { return parse_from_year(concat(parts...)).has_value(); };
  if (digits.size() == 4) return digits >= "1000" && digits < "2200";
  if (digits.size() == 6 && is_date("20", digits)) return true;
  if (digits.size() != 8) return is_recent_year(digits) && is_date(digits);
  if (is_recent_year(digits) || (digits >= "1000" && digits < "2200" && is_date(digits))) return true;
  const std::string_view year = digits.substr(4);
  return is_recent_year(year) &&
         (is_date(year, digits.substr(0, 4)) || is_date(year, digits.substr(2, 2), digits.substr(0, 2)));
}

}  // namespace

TimeNumbers evident_time_numbers(std::span<const std::string> values) {
  size_t numbers = 0;
  size_t dates = 0;
  size_t zeros = 0;
  bool has_recent_date = false;
  for (const std::string& value : values) {
    const std::optional<Decimal> number = parse_decimal(trim_spaces(value));
    const bool is_date = looks_like_date(digits_of(value));
    numbers += number ? 1 : 0;
    zeros += number == Decimal{0} ? 1 : 0;
    dates += is_date ? 1 : 0;
    has_recent_date |= is_date && is_recent_year(digits_of(value));
  }
  if (has_recent_date) numbers -= zeros;  // They stand for no date.
  if (numbers == 0) return TimeNumbers::unknown;
  return 2 * dates > numbers ? TimeNumbers::dates : TimeNumbers::unix_times;
}

std::optional<SpeltTime> parse_digit_date(std::string_view text, TimeNumbers meaning) {
  const std::string_view digits = digits_of(text);
  const size_t size = digits.size();
  const bool is_year = size == 4 && meaning != TimeNumbers::unix_times && looks_like_date(digits);
  const bool is_plain_date = (size == 8 || size == 12 || size == 14) && is_recent_year(digits);
  const bool is_among_dates = meaning == TimeNumbers::dates && (size == 8 || is_recent_year(digits));
  return is_year || is_plain_date || is_among_dates ? parse_from_year(digits) : std::nullopt;
}

}  // namespace tallyho
