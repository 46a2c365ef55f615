#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "values/digit_dates.hpp"
#include "values/time_format.hpp"
#include "values/time_spelling.hpp"

namespace tallyho {

// What an input's kind, its first records or the user tell of its times, where one time alone does not.
struct TimeStyle {
  bool utc = false;  // Otherwise a time without a zone is in the local one.
  DateOrder order = DateOrder::unknown;
  TimeNumbers numbers = TimeNumbers::unknown;
  // A time without a year takes the latest that puts it at most a day after this, in Unix seconds. Without a
  // value, that is whenever the time is read.
  std::optional<int64_t> reference;
  std::shared_ptr<const TimeFormat> format;  // If there is one, it is the only spelling.

  // Sets `order` and `numbers` from the first values of a field of times.
  void learn(std::span<const std::string> values);
};

// What the whole text says, unless it is a Unix time or no time.
std::optional<SpeltTime> spelt_time(std::string_view text, const TimeStyle& style);

// How many bytes at the start of the text are a date with a time of day, or 0. It goes by their shape alone:
// the order of the date may be in doubt, and the zone's name may not be the local one's.
size_t leading_time_size(std::string_view text, const TimeStyle& style);

}  // namespace tallyho
