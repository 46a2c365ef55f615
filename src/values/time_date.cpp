#include "values/time_date.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <chrono>
#include <utility>
#include <vector>

#include "values/local_zone.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

constexpr std::array kDateOrders{DateOrder::day_first, DateOrder::month_first, DateOrder::year_first};

int place_of_name(std::span<const std::string_view> names, std::string_view word) {
  if (word.size() < 3) return 0;
  const auto found = std::ranges::find_if(
      names, [&](std::string_view name) { return equal_ignoring_case(word, name.substr(0, word.size())); });
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

std::chrono::year_month_day in_year(const WrittenDate& date, int year) {
  return std::chrono::year(year) / date.month / date.day;
}

int32_t days_of(std::chrono::sys_days day) { return static_cast<int32_t>(day.time_since_epoch().count()); }

std::optional<WrittenDate> read_in_order(const WrittenDate& written, DateOrder order) {
  constexpr int kLeapYear = 2000;
  WrittenDate date{written.year, written.month, written.day};
  if (order == DateOrder::month_first) {
    if (!written.month_may_be_first) return std::nullopt;
    std::swap(date.day, date.month);
  } else if (order == DateOrder::year_first) {
    if (!written.year_may_be_first) return std::nullopt;
    date = {full_year(written.day), written.month, written.year % 100};
  }
  if (!in_year(date, date.year == WrittenDate::kNoYear ? kLeapYear : date.year).ok()) return std::nullopt;
  return date;
}

// From one record to the next the day changes more than the year, unless it is the first of each month.
bool year_seems_last(std::span<const WrittenDate> dates) {
  std::bitset<100> firsts;
  std::bitset<100> lasts;
  for (const WrittenDate& date : dates) {
    if (!date.year_may_be_first) continue;
    firsts.set(static_cast<size_t>(date.day));
    lasts.set(static_cast<size_t>(date.year % 100));
  }
  return firsts.count() > lasts.count() && lasts != std::bitset<100>().set(1);
}

}  // namespace

std::optional<WrittenDate> WrittenDate::in_order(DateOrder order) const {
  if (!in_doubt()) return read_in_order(*this, DateOrder::day_first);
  const bool applies = order == DateOrder::day_first ||
                       (order == DateOrder::month_first && month_may_be_first) ||
                       (order == DateOrder::year_first && year_may_be_first);
  if (applies) return read_in_order(*this, order);
  std::optional<WrittenDate> agreed;
  for (const DateOrder each : kDateOrders) {
    const std::optional<WrittenDate> date = read_in_order(*this, each);
    if (date && agreed && date != agreed) return std::nullopt;
    if (date) agreed = date;
  }
  return agreed;
}

bool WrittenDate::is_possible() const {
  return std::ranges::any_of(kDateOrders,
                             [&](DateOrder order) { return read_in_order(*this, order).has_value(); });
}

int32_t WrittenDate::days(int32_t last_day) const {
  if (year != kNoYear) return days_of(in_year(*this, year));
  for (int latest = date_at(last_day * kSecondsInDay).year;; --latest) {
    const std::chrono::year_month_day date = in_year(*this, latest);
    if (date.ok() && days_of(date) <= last_day) return days_of(date);
  }
}

WrittenDate date_at(int64_t clock) {
  const std::chrono::year_month_day date =
      std::chrono::floor<std::chrono::days>(std::chrono::sys_seconds(std::chrono::seconds(clock)));
  return {static_cast<int>(date.year()), static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day()))};
}

DateOrder evident_date_order(std::span<const WrittenDate> dates, int this_year) {
  std::vector<DateOrder> orders(kDateOrders.begin(), kDateOrders.end());
  for (const WrittenDate& written : dates) {
    if (!written.in_doubt()) continue;
    std::erase_if(orders, [&](DateOrder order) {
      const std::optional<WrittenDate> date = read_in_order(written, order);
      return !date || (order == DateOrder::year_first && date->year > this_year);
    });
  }
  if (orders.size() > 1 && year_seems_last(dates)) std::erase(orders, DateOrder::year_first);
  return orders.size() == 1 ? orders.front() : DateOrder::unknown;
}

int month_named(std::string_view word) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                       "august", "september", "october", "november", "december"});
  return place_of_name(kNames, word);
}

bool is_weekday(std::string_view word) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});
  return place_of_name(kNames, word) != 0;
}

}  // namespace tallyho
