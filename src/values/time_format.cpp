#include "values/time_format.hpp"

#include <charconv>

#include "base/fail.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

std::optional<SpeltTime> time_of_parts(const TimeParts& parts, const char* start) {
  using enum TimePart;
  SpeltTime time{.nanoseconds = Scanner(parts[fraction]).billionths()};
  if (const std::string_view digits = parts[unix_seconds]; !digits.empty()) {
    int64_t seconds = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), seconds);
    time.date = date_at(seconds);
    time.second = static_cast<int32_t>(seconds % kSecondsInDay);
    time.zone.offset = 0;
    return time;
  }
  time.date = date_of(parts);
  const int hours = hour_of(parts);
  const int minutes = small_number(parts[minute]);
  const int seconds = small_number(parts[second]);
  if (!time.date.is_possible() || hours > 23 || minutes > 59 || seconds > 60) return std::nullopt;
  time.second = (hours * 60 + minutes) * 60 + std::min(seconds, 59);

  Scanner zone(parts[parts.has(offset) ? offset : zone_name]);
  time.zone = scan_zone(zone, TimePlace::alone);
  if (!zone.done()) return std::nullopt;

  const char* const clock = parts[minute].data();
  const bool usual = parts[minute].size() == 2 && parts[second].size() == 2 &&
                     parts[second].data() == clock + 3 && clock[2] == ':';
  if (usual && (!parts.has(fraction) || parts[fraction].data() == clock + 6)) {
    time.minutes_at = static_cast<size_t>(clock - start);
    time.fraction_size = parts[fraction].size();
  }
  return time;
}

}  // namespace

std::shared_ptr<const TimeFormat> TimeFormat::compile(std::string_view format) {
  using enum TimePart;
  if (format.empty()) return nullptr;
  const std::optional<TimePattern> pattern = TimePattern::compile_for_input(format);
  if (!pattern) {
    fail_usage("--time-format ", quote(format), " is not a format of strptime: expected one like ",
               "'%d/%m/%y %H:%M:%S', in which %f is a fraction of a second and %z an offset");
  }
  const auto has = [&](auto... parts) { return (pattern->parts() & (bit_of(parts) | ...)) != 0; };
  const bool has_year = has(year, short_year, week_year);
  const bool has_month = has(month, month_name);
  const bool has_date = has_month ? has_year || has(day) : has_year && !has(day);
  if (!has(unix_seconds) && (!has_date || (has(hour, hour_of_half) && !has(day, day_of_year)))) {
    fail_usage("--time-format ", quote(format), " has no whole date: expected %m and %d (%M is the minute)");
  }
  if (has(second) && !has(minute)) {
    fail_usage("--time-format ", quote(format), " has seconds and no minutes: expected %M (%m is the month)");
  }
  if (has(hour_of_half) && !has(half_of_day, hour)) {
    fail_usage("--time-format ", quote(format), " has hours from 1 to 12: add %p, or use %H");
  }
  return std::make_shared<const TimeFormat>(format, *pattern);
}

std::optional<SpeltTime> TimeFormat::parse(std::string_view text) const {
  const std::string_view trimmed = trim_spaces(text);
  const bool bracketed = trimmed.starts_with('[') && trimmed.ends_with(']');
  for (const std::string_view inner : {text, bracketed ? trimmed.substr(1, trimmed.size() - 2) : trimmed}) {
    const char* const end = inner.data() + inner.size();
    TimeParts parts;
    if (!inner.empty() && pattern_.match(inner.data(), end, &parts) == end) {
      return time_of_parts(parts, text.data());
    }
  }
  return std::nullopt;
}

size_t TimeFormat::size_in(std::string_view line) const {
  TimeParts parts;
  const char* const end = pattern_.match(line.data(), line.data() + line.size(), &parts);
  if (end == nullptr || !time_of_parts(parts, line.data())) return 0;
  const auto size = static_cast<size_t>(end - line.data());
  const bool within_number = size < line.size() && is_digit(line[size - 1]) && is_digit(line[size]);
  return within_number ? 0 : size;
}

WrittenDate date_of(const TimeParts& parts) {
  using enum TimePart;
  WrittenDate date{.month = 1, .day = parts.has(day) ? small_number(parts[day]) : 1};
  if (parts.has(week_year)) date.year = small_number(parts[week_year]);
  if (parts.has(short_year)) date.year = full_year(small_number(parts[short_year]));
  if (parts.has(year)) date.year = small_number(parts[year]);
  if (parts.has(month_name)) date.month = month_named(parts[month_name].substr(0, 3));
  if (parts.has(month)) date.month = small_number(parts[month]);
  if (!parts.has(day_of_year) || date.year == WrittenDate::kNoYear) return date;
  const int32_t new_year = WrittenDate{date.year, 1, 1}.days();
  const WrittenDate counted = date_at((new_year + small_number(parts[day_of_year]) - 1) * kSecondsInDay);
  return counted.year == date.year ? counted : WrittenDate{};
}

int hour_of(const TimeParts& parts) {
  using enum TimePart;
  const bool afternoon = equal_ignoring_case(parts[half_of_day], "pm");
  if (!parts.has(hour)) return small_number(parts[hour_of_half]) % 12 + (afternoon ? 12 : 0);
  const int hours = small_number(parts[hour]);
  // %H beside %p may still run from 1 to 12.
  if (hours == 12 && equal_ignoring_case(parts[half_of_day], "am")) return 0;
  return afternoon && hours < 12 ? hours + 12 : hours;
}

}  // namespace tallyho
