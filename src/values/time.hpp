// Reads times from text.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tallyho {

struct Instant {
  int64_t seconds = 0;  // Since the epoch, rounded down.
  uint32_t nanoseconds = 0;

  static Instant now();
  auto operator<=>(const Instant&) const = default;
};

// One thread's reader.
class TimeReader {
 public:
  // A time without an offset is in the local zone, unless `utc`.
  explicit TimeReader(bool utc = false);

  std::optional<Instant> read(std::string_view padded);
};

// The value of --since or --until: a time, or a span back from `now`. Throws a usage error.
Instant parse_time_bound(std::string_view text, Instant now);

}  // namespace tallyho
