#include "values/time_buckets.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace tallyho {

TimeBuckets::TimeBuckets(std::chrono::seconds span)
    // The epoch was a Thursday.
    : span_(span.count()), origin_(span_ % (7 * kSecondsInDay) == 0 ? 4 * kSecondsInDay : 0) {}

// How far the clock is past a multiple of the span.
int64_t TimeBuckets::phase(int64_t clock) const {
  const int64_t remainder = (clock - origin_) % span_;
  return remainder < 0 ? remainder + span_ : remainder;
}

bool TimeBuckets::starts_bucket(int64_t time) {
  const int64_t clock = time + zone_.offset(time);
  const int64_t clock_before = time - 1 + zone_.offset(time - 1);
  // A midnight that repeats does not make two days.
  if (phase(clock) == 0 && span_ < kSecondsInDay) return true;
  return clock - phase(clock) != clock_before - phase(clock_before);
}

int64_t TimeBuckets::find_start(int64_t time) {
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
  for (;;) {
    const LocalZone::Period period = zone_.period(time);
    const int64_t multiple = time - phase(time + period.offset) + span_;
    if (multiple < period.end) return multiple;
    time = period.end;
    if (starts_bucket(time)) return time;
  }
}

std::string format_time(int64_t time) {
  const std::time_t seconds = time;
  std::tm clock{};
  localtime_r(&seconds, &clock);
  const long offset = std::labs(clock.tm_gmtoff);
  std::array<char, 128> text;
  std::snprintf(text.data(), text.size(), "%04d-%02d-%02dT%02d:%02d:%02d%c%02ld:%02ld", clock.tm_year + 1900,
                clock.tm_mon + 1, clock.tm_mday, clock.tm_hour, clock.tm_min, clock.tm_sec,
                clock.tm_gmtoff < 0 ? '-' : '+', offset / 3600, offset / 60 % 60);
  return text.data();
}

}  // namespace tallyho
