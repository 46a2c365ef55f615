// Reads times: the spellings of time_spelling.hpp, and Unix time. The size of a Unix time tells its unit:
// seconds below 10^11, then milliseconds, microseconds from 10^14 and nanoseconds from 10^17.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/local_zone.hpp"

namespace tallyho {

struct Instant {
  int64_t seconds = 0;  // Since the epoch, rounded down.
  uint32_t nanoseconds = 0;

  static Instant now();
  auto operator<=>(const Instant&) const = default;
};

// One thread's reader. It remembers the dates and the zone that it has read, as they were spelt, so that
// most times need only their HH:MM:SS converted.
class TimeReader {
 public:
  // A time without an offset is in the local zone, unless `utc`.
  explicit TimeReader(bool utc = false) : utc_(utc) {}

  std::optional<Instant> read(std::string_view padded);

 private:
  // Up to 15 bytes of text and their number. The default equals no text.
  struct ShortText {
    static constexpr size_t kLongest = 15;

    ShortText() = default;
    ShortText(const char* padded, size_t size);
    bool operator==(const ShortText&) const = default;

    uint64_t low = 1;
    uint64_t high = 0;
  };

  static constexpr int kDateBits = 7;

  static size_t slot_of(const ShortText& date);
  std::optional<Instant> read_digits(std::string_view padded);
  std::optional<Instant> read_afresh(std::string_view padded);
  int64_t time_of(int32_t day, int32_t second, std::optional<int32_t> offset);

  bool utc_;
  size_t date_size_ = 0;  // Of the latest time that had a date, a clock and a zone apart.
  ShortText zone_text_;
  std::optional<int32_t> zone_offset_;
  std::array<ShortText, 1 << kDateBits> date_texts_;
  std::array<int32_t, 1 << kDateBits> days_{};
  LocalZone local_;
};

// The value of --since or --until: a time, or a span back from `now`. Throws a usage error.
Instant parse_time_bound(std::string_view text, Instant now);

}  // namespace tallyho
