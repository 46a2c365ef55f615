// A date as it is written, which may leave its year or the order of its parts open.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tallyho {

// Of a date in short numbers, such as 01/02/2024 or 17/06/09.
enum class DateOrder : uint8_t { unknown, day_first, month_first, year_first };

struct WrittenDate {
  static constexpr int kNoYear = INT16_MIN;

  // As they are if the day comes first, where that is in doubt.
  int year = kNoYear;
  int month = 0;
  int day = 0;
  bool month_may_be_first = false;
  bool year_may_be_first = false;

  bool in_doubt() const { return month_may_be_first || year_may_be_first; }

  // What it means in that order or, if that is unknown, in all orders that make it a date. Nothing if it is
  // then no date, or several. A date that is not in doubt ignores the order.
  std::optional<WrittenDate> in_order(DateOrder order) const;

  // Whether some order makes it a date.
  bool is_possible() const;

  // Days since the epoch, for a date that in_order() gave. One without a year takes the latest year that does
  // not put it after `last_day`.
  int32_t days(int32_t last_day = 0) const;

  bool operator==(const WrittenDate&) const = default;
};

// The date on a clock that shows so many seconds since the epoch.
WrittenDate date_at(int64_t clock);

// The order that a field's first dates show, if they show one. A year that comes first is not after
// `this_year`.
DateOrder evident_date_order(std::span<const WrittenDate> dates, int this_year);

// By the rule of strptime(): from 1969 to 2068.
constexpr int full_year(int in_century) { return in_century + (in_century < 69 ? 2000 : 1900); }

// Whose English name the word spells, or abbreviates to three letters or more.
int month_named(std::string_view word);  // From 1, or else 0.
bool is_weekday(std::string_view word);

}  // namespace tallyho
