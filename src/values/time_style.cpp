#include "values/time_style.hpp"

#include <algorithm>
#include <vector>

#include "values/scanner.hpp"
#include "values/time.hpp"

namespace tallyho {

void TimeStyle::learn(std::span<const std::string> values) {
  if (format) return;
  numbers = evident_time_numbers(values);
  std::vector<WrittenDate> dates;
  for (const std::string& value : values) {
    if (const std::optional<SpeltTime> time = parse_spelt_time(value)) dates.push_back(time->date);
  }
  order = evident_date_order(dates, date_at(reference.value_or(Instant::now().seconds)).year);
}

std::optional<SpeltTime> spelt_time(std::string_view text, const TimeStyle& style) {
  if (style.format) return style.format->parse(text);
  if (const std::optional<SpeltTime> date = parse_digit_date(text, style.numbers)) return date;
  return std::ranges::all_of(trim_spaces(text), is_digit) ? std::nullopt : parse_spelt_time(text);
}

size_t leading_time_size(std::string_view text, const TimeStyle& style) {
  return style.format ? style.format->size_in(text) : spelt_time_size(text);
}

}  // namespace tallyho
