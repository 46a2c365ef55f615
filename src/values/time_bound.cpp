#include "values/time_bound.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "base/fail.hpp"
#include "tallyho/units.hpp"
#include "values/number.hpp"
#include "values/scanner.hpp"
#include "values/time_buckets.hpp"

namespace tallyho {
namespace {

std::optional<Instant> read_bound(std::string_view text, Instant now) {
  const std::string padded = concat(text, std::string(kPadding, ' '));
  return TimeReader({.reference = now.seconds}).read({padded.data(), text.size()});
}

int64_t local_clock(Instant time) { return time.seconds + LocalZone().offset(time.seconds); }

std::optional<Instant> read_near_today(std::string_view text, Instant now) {
  constexpr std::array<std::string_view, 3> kDays{"yesterday", "today", "tomorrow"};
  Scanner rest(text);
  const std::string_view word = rest.letters();
  const auto* const day =
      std::ranges::find_if(kDays, [&](auto name) { return equal_ignoring_case(name, word); });
  if (!word.empty() && day == kDays.end()) return std::nullopt;
  const bool has_clock = is_clock(rest.rest());
  if (!has_clock && (word.empty() || !rest.done())) return std::nullopt;
  const WrittenDate date = date_at(local_clock(now) + (word.empty() ? 0 : day - &kDays[1]) * kSecondsInDay);
  return read_bound(concat(date.year, '-', date.month, '-', date.day, ' ', rest.rest()), now);
}

// The same day of the month, or else its last.
int64_t months_before(Instant now, std::chrono::months months) {
  namespace chrono = std::chrono;
  const chrono::sys_seconds clock{chrono::seconds(local_clock(now))};
  const chrono::sys_days today = chrono::floor<chrono::days>(clock);
  chrono::year_month_day date = chrono::year_month_day(today) - months;
  if (!date.ok()) date = date.year() / date.month() / chrono::last;
  return LocalZone().time_of((chrono::sys_days(date) + (clock - today)).time_since_epoch().count());
}

std::chrono::seconds span_of_bound(std::string_view text) {
  try {
    return parse_span(text);
  } catch (const Error&) {
    fail_usage(quote(text), " is not a time: expected one like 2024-01-31, '2024-01-31 23:00', ",
               "2024-01-31T23:00:00Z, 12:00, today or yesterday, or a span back from now like 30m, 2h or 7d");
  }
}

}  // namespace

Instant parse_time_bound(std::string_view text, Instant now) {
  if (equal_ignoring_case(text, "now")) return now;
  // A short number is a year or a span without its unit, and hardly a second of 1970.
  const bool short_number = text.size() < 8 && parse_decimal(text).has_value();
  const std::optional<Instant> instant =
      read_bound(text, now).or_else([&] { return read_near_today(text, now); });
  if (instant && !short_number) return *instant;
  const std::chrono::seconds span = span_of_bound(text);
  const std::optional<std::chrono::months> months = whole_months(span);
  return {months ? months_before(now, *months) : now.seconds - span.count(), now.nanoseconds};
}

}  // namespace tallyho
