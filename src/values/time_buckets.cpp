#include "values/time_buckets.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "values/digits.hpp"
#include "values/time_date.hpp"

namespace tallyho {
namespace {

template <class Number>
Number floor_remainder(Number number, Number divisor) {
  const Number remainder = number % divisor;
  return remainder < 0 ? remainder + divisor : remainder;
}

}  // namespace

std::optional<std::chrono::months> whole_months(std::chrono::seconds span) {
  const auto months = std::chrono::floor<std::chrono::months>(span);
  return months == span ? std::optional(months) : std::nullopt;
}

TimeBuckets::TimeBuckets(std::chrono::seconds span)
    : span_(span.count()),
      months_(static_cast<int32_t>(
          std::min<int64_t>(whole_months(span).value_or(std::chrono::months(0)).count(), 12 * 10'000))),
      // The epoch was a Thursday.
      origin_(span_ % (7 * kSecondsInDay) == 0 ? 4 * kSecondsInDay : 0) {}

// How far the clock is past a multiple of the span.
int64_t TimeBuckets::phase(int64_t clock) const { return floor_remainder(clock - origin_, span_); }

bool TimeBuckets::starts_bucket(int64_t time) {
  const int64_t clock = time + zone_.offset(time);
  const int64_t clock_before = time - 1 + zone_.offset(time - 1);
  // A midnight that repeats does not make two days.
  if (phase(clock) == 0 && span_ < kSecondsInDay) return true;
  return clock - phase(clock) != clock_before - phase(clock_before);
}

int64_t TimeBuckets::start_of_month(int32_t month) {
  const int32_t in_year = floor_remainder(month, 12);
  const int64_t clock = WrittenDate{(month - in_year) / 12, in_year + 1, 1}.days() * kSecondsInDay;
  MonthStart& start = month_starts_[static_cast<uint32_t>(month) % month_starts_.size()];
  if (start.month != month) start = {month, static_cast<int32_t>(clock - zone_.time_of(clock))};
  return clock - start.offset;
}

void TimeBuckets::find_months(int64_t time) {
  const WrittenDate in_utc = date_at(time);
  int32_t month = in_utc.year * 12 + in_utc.month - 1;
  month -= floor_remainder(month, months_);
  if (time < start_of_month(month)) month -= months_;
  if (time >= start_of_month(month + months_)) month += months_;
  begin_ = start_of_month(month);
  end_ = start_of_month(month + months_);
}

int64_t TimeBuckets::find_start(int64_t time) {
  if (months_ != 0) {
    find_months(time);
    return begin_;
  }
  LocalZone::Period period = zone_.period(time);
  begin_ = time - phase(time + period.offset);
  end_ = std::min(begin_ + span_, period.end);
  while (begin_ <= period.begin) {
    if (starts_bucket(period.begin)) return begin_ = period.begin;
    time = period.begin - 1;
    period = zone_.period(time);
    begin_ = time - phase(time + period.offset);
  }
  return begin_;
}

int64_t TimeBuckets::next(int64_t time) {
  if (months_ != 0) {
    find_months(time);
    return end_;
  }
  for (;;) {
    const LocalZone::Period period = zone_.period(time);
    const int64_t multiple = time - phase(time + period.offset) + span_;
    if (multiple < period.end) return multiple;
    time = period.end;
    if (starts_bucket(time)) return time;
  }
}

std::string format_time(int64_t time) {
  const std::tm clock = local_clock(time);
  const long offset = std::labs(clock.tm_gmtoff);
  std::array<char, 128> text;
  std::snprintf(text.data(), text.size(), "%04d-%02d-%02dT%02d:%02d:%02d%c%02ld:%02ld", clock.tm_year + 1900,
                clock.tm_mon + 1, clock.tm_mday, clock.tm_hour, clock.tm_min, clock.tm_sec,
                clock.tm_gmtoff < 0 ? '-' : '+', offset / 3600, offset / 60 % 60);
  return text.data();
}

std::string format_exact_time(Decimal seconds) {
  const Decimal fraction = floor_remainder(seconds, kDecimalOne);
  std::string text = format_time(static_cast<int64_t>((seconds - fraction) / kDecimalOne));
  // The leading 1 keeps the zeros behind it.
  std::string digits = std::to_string(static_cast<uint64_t>((kDecimalOne + fraction) / kPowersOfTen[9]));
  while (digits.ends_with("000")) digits.resize(digits.size() - 3);
  digits[0] = '.';
  return digits.size() == 1 ? text
                            : text.insert(text.rfind('T') + std::string_view("T23:00:00").size(), digits);
}

}  // namespace tallyho
