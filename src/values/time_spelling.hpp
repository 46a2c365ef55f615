// The ways to write a date and a time of day:
//
//   2024-01-31T23:00:00.5+01:00    ISO 8601, also with a space for the T, without marks, or cut short
//   [31/Jan/2024:23:00:00 +0100]   access logs, with or without the brackets
//   Wed, 31 Jan 2024 23:00:00 GMT    Wed Jan 31 23:00:00 2024    January 31, 2024 11:00 PM
//   2024/1/31 23:00    31.01.2024    31/01/2024    1/31/24    31-Jan-24
//   Jan 31 23:00:00    01-31 23:00:00.000    0131 23:00:00.000000    syslog, Android and klog, without a year
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/time_date.hpp"
#include "values/time_zones.hpp"

namespace tallyho {

// What a text says. Which instant that is may depend on a TimeStyle.
struct SpeltTime {
  WrittenDate date;
  int32_t second = 0;  // Of the day.
  uint32_t nanoseconds = 0;
  WrittenZone zone;

  // Where the text has MM:SS, which is never at its start, and how many digits follow that and a decimal
  // mark.
  size_t minutes_at = 0;
  size_t fraction_size = 0;

  // Where the text is a date, then HH:MM:SS with any fraction, then a zone, and each part reads the same
  // whatever the others are: the sizes of the first and the last. Otherwise both are 0.
  size_t date_size = 0;
  size_t zone_size = 0;
};

// Nothing unless the whole text is a time, in some order of its date.
std::optional<SpeltTime> parse_spelt_time(std::string_view text);

// Whether it is a time of day without a date.
bool is_clock(std::string_view text);

// The size of the date and time of day that a line starts with, or 0.
size_t spelt_time_size(std::string_view line);

}  // namespace tallyho
