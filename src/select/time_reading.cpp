#include "select/time_reading.hpp"

#include "base/fail.hpp"

namespace tallyho::select {
namespace {

std::string why_ambiguous(const SpeltTime& time, const TimeStyle& style) {
  if (time.date.in_order(style.order)) {
    return " names a zone that is not the local one, and such names are ambiguous; set TZ to that zone, as "
           "in "
           "TZ=America/Los_Angeles, or give --time-format with the name as plain text";
  }
  const char* const parts =
      time.date.year_may_be_first ? "the day, the month or the year" : "the day or the month";
  return concat(
      style.order == DateOrder::unknown ? concat(" is ambiguous: ", parts, " may come first")
                                        : " has its day and month in another order than the first dates",
      "; give the order with --time-format, in which %d is the day, %m the month, and %Y or %y the year");
}

}  // namespace

void TimeReading::start(size_t input, const TimeStyle& style) {
  const int64_t hour = style.reference ? 0 : Instant::now().seconds / 3600;
  if (input == input_ && hour == hour_) return;
  input_ = input;
  hour_ = hour;
  reader_ = TimeReader(style);
}

bool TimeReading::stop_if_ambiguous(std::string_view text, std::string_view record,
                                    Problems& problems) const {
  const std::optional<SpeltTime> time = spelt_time(text, reader_.style());
  if (time) problems.stop(record, concat(quote(text), why_ambiguous(*time, reader_.style())));
  return time.has_value();
}

std::string TimeReading::why_no_time(std::string_view text) const {
  const TimeStyle& style = reader_.style();
  if (text.empty()) return "the record has no time";
  if (style.format) return concat(quote(text), " is not a time in the format ", quote(style.format->text()));
  return concat(quote(text), " is not a time: expected ",
                style.numbers == TimeNumbers::dates ? "a date like 2024, 20240131 or 2024-01-31"
                                                    : "ISO 8601, access-log or Unix time",
                "; --time-format reads others");
}

}  // namespace tallyho::select
