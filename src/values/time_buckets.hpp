#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace tallyho {

// One thread's division of time into spans of the local clock. Times are seconds since the epoch, and a
// bucket is known by its start.
class TimeBuckets {
 public:
  explicit TimeBuckets(std::chrono::seconds span);

  // The bucket that holds `time`.
  int64_t start(int64_t time);
  int64_t next(int64_t bucket);
};

// ISO 8601 with the local offset: 2024-01-31T23:00:00+01:00.
std::string format_time(int64_t time);

}  // namespace tallyho
