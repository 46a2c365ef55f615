#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "values/local_zone.hpp"

namespace tallyho {

// One thread's division of time into spans of the local clock. Times are seconds since the epoch, and a
// bucket is known by its start.
//
// A bucket starts when the clock shows a multiple of the span or jumps into another one. So a day may last
// 23 or 25 hours, and an hour that repeats is two buckets. Weeks start on Monday.
class TimeBuckets {
 public:
  explicit TimeBuckets(std::chrono::seconds span);

  // The bucket that holds `time`.
  int64_t start(int64_t time) { return time >= begin_ && time < end_ ? begin_ : find_start(time); }
  // The first bucket that starts after `time`.
  int64_t next(int64_t time);

 private:
  int64_t find_start(int64_t time);
  int64_t phase(int64_t clock) const;
  bool starts_bucket(int64_t time);

  int64_t span_;
  int64_t origin_;
  int64_t begin_ = 0;  // The latest bucket found, or the first part of it.
  int64_t end_ = 0;
  LocalZone zone_;
};

// ISO 8601 with the local offset: 2024-01-31T23:00:00+01:00.
std::string format_time(int64_t time);

}  // namespace tallyho
