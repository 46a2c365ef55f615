#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "values/decimal.hpp"
#include "values/local_zone.hpp"

namespace tallyho {

// A multiple of std::chrono::months, which no one would give in seconds, stands for months of the calendar.
std::optional<std::chrono::months> whole_months(std::chrono::seconds span);

// One thread's division of time into spans of the local clock. Times are seconds since the epoch, and a
// bucket is known by its start.
//
// A bucket starts when the clock shows a multiple of the span or jumps into another one. So a day may last
// 23 or 25 hours, and an hour that repeats is two buckets. Weeks start on Monday, and months count from
// January.
class TimeBuckets {
 public:
  explicit TimeBuckets(std::chrono::seconds span);

  // The bucket that holds `time`.
  int64_t start(int64_t time) { return time >= begin_ && time < end_ ? begin_ : find_start(time); }
  // The first bucket that starts after `time`.
  int64_t next(int64_t time);

 private:
  struct MonthStart {
    int32_t month = INT32_MIN;  // Since January of the year 0.
    int32_t offset = 0;         // Of the local clock.
  };

  int64_t find_start(int64_t time);
  void find_months(int64_t time);
  int64_t start_of_month(int32_t month);
  int64_t phase(int64_t clock) const;
  bool starts_bucket(int64_t time);

  int64_t span_;
  int32_t months_;  // In a bucket, or 0.
  int64_t origin_;
  int64_t begin_ = 0;  // The latest bucket found, or the first part of it.
  int64_t end_ = 0;
  LocalZone zone_;
  std::array<MonthStart, 128> month_starts_;  // They cover more years than `zone_` remembers.
};

// ISO 8601 with the local offset: 2024-01-31T23:00:00+01:00.
std::string format_time(int64_t time);
// The same, with any fraction of a second in 3, 6 or 9 digits.
std::string format_exact_time(Decimal seconds);
constexpr size_t kLongestExactTime = 48;

}  // namespace tallyho
