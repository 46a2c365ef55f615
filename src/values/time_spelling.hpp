// The ways to write a date and a time of day:
//
//   2024-01-31T23:00:00.5+01:00    ISO 8601, also with a space for the T, without marks, or cut short
//   [31/Jan/2024:23:00:00 +0100]   access logs, with or without the brackets
//   Wed, 31 Jan 2024 23:00:00 GMT    Wed Jan 31 23:00:00 2024    January 31, 2024 11:00 PM
//   2024/1/31 23:00    31.01.2024    31/01/2024    1/31/2024
//
// What could mean two things is not read: 01/02/2024 unless the order is known, a year of two digits, a
// zone's name other than UTC.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tallyho {

// Of a date that ends with its year, such as 01/02/2024 or 01-02-2024.
enum class DateOrder : uint8_t { unknown, day_first, month_first };

struct SpeltTime {
  int32_t day = 0;     // Since the epoch.
  int32_t second = 0;  // Of the day.
  uint32_t nanoseconds = 0;
  std::optional<int32_t> offset;

  // Where the text is a date, then HH:MM:SS with any fraction, then a zone, and each part reads the same
  // whatever the others are: the sizes of the first and the last. Otherwise both are 0.
  size_t date_size = 0;
  size_t zone_size = 0;
};

std::optional<SpeltTime> parse_spelt_time(std::string_view text, DateOrder order);

// The only order in which the text is a time, if there is just one.
DateOrder evident_date_order(std::string_view text);

}  // namespace tallyho
