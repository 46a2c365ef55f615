#include "values/time_spelling.hpp"

#include <array>
#include <chrono>
#include <span>

#include "values/local_zone.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

constexpr std::array<std::string_view, 12> kMonthNames = {"january",   "february", "march",    "april",
                                                          "may",       "june",     "july",     "august",
                                                          "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdayNames = {"monday", "tuesday",  "wednesday", "thursday",
                                                           "friday", "saturday", "sunday"};

int small_number(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');
  return number;
}

// Each scan_ function says whether the text went on as it expects.
class TimeParser {
 public:
  TimeParser(std::string_view text, DateOrder order) : whole_(text), text_(text), order_(order) {}

  std::optional<SpeltTime> parse() {
    text_.skip_all(" \t[");
    if (scan_name(kWeekdayNames) != 0) text_.skip_all(", ");
    if (!scan_date()) return std::nullopt;
    if (text_.one_of("Tt:_") == 0) text_.skip_all(", ");
    const size_t date_size = whole_.size() - text_.rest().size();
    if (!scan_clock()) return std::nullopt;
    const size_t zone_size = text_.rest().size();
    if (!scan_half_of_day() || !scan_zone()) return std::nullopt;
    text_.skip_all(" \t]");
    if (year_ < 0) {  // ctime() puts it last.
      separable_ = false;
      if (!scan_number(4, 4, year_)) return std::nullopt;
      text_.skip_all(" \t]");
    }
    if (!text_.done() || !settle_day()) return std::nullopt;
    if (separable_) {
      time_.date_size = date_size;
      time_.zone_size = zone_size;
    }
    return time_;
  }

 private:
  bool scan_number(size_t fewest, size_t most, int& number) {
    Scanner ahead = text_;
    const std::string_view digits = ahead.digits(most);
    if (digits.size() < fewest) return false;
    number = small_number(digits);
    text_ = ahead;
    return true;
  }

  bool scan_word(std::string_view word) {
    if (!equal_ignoring_case(text_.rest().substr(0, word.size()), word)) return false;
    text_ = Scanner(text_.rest().substr(word.size()));
    return true;
  }

  size_t digits_ahead() const { return Scanner(text_).digits().size(); }

  // The place of the name that the next word spells or abbreviates, counted from 1; or 0.
  int scan_name(std::span<const std::string_view> names) {
    Scanner ahead = text_;
    const std::string_view word = ahead.letters();
    for (size_t i = 0; i < names.size() && word.size() >= 3; ++i) {
      if (!equal_ignoring_case(word, names[i].substr(0, word.size()))) continue;
      text_ = ahead;
      return static_cast<int>(i) + 1;
    }
    return 0;
  }

  bool scan_month_name() { return (month_ = scan_name(kMonthNames)) != 0; }

  bool scan_date() {
    switch (digits_ahead()) {
      case 0: return scan_date_from_month();
      case 1:
      case 2: return scan_date_from_day();
      case 4: return scan_date_from_year();
      case 8:
      case 12:
      case 14: return scan_number(4, 4, year_) && scan_number(2, 2, month_) && scan_number(2, 2, day_);
      default: return false;
    }
  }

  bool scan_date_from_year() {
    scan_number(4, 4, year_);
    const char mark = text_.one_of("-/.");
    return mark != 0 && (scan_number(1, 2, month_) || scan_month_name()) && text_.skip({&mark, 1}) &&
           digits_ahead() <= 2 && scan_number(1, 2, day_);
  }

  bool scan_date_from_month() {
    if (!scan_month_name()) return false;
    text_.skip_all(". ");
    if (digits_ahead() > 2 || !scan_number(1, 2, day_)) return false;
    text_.skip_all(", ");
    if (digits_ahead() == 4) scan_number(4, 4, year_);
    return true;
  }

  bool scan_date_from_day() {
    scan_number(1, 2, day_);
    const char mark = text_.one_of("-/. ");
    text_.skip_all(" ");
    if (scan_month_name()) {
      text_.skip_all("-/., ");
    } else {
      if (mark == 0 || mark == ' ' || !scan_number(1, 2, month_) || !text_.skip({&mark, 1})) return false;
      text_.skip_all(" ");
      // Only with points is the day always first.
      if (mark != '.' && !settle_order()) return false;
    }
    return digits_ahead() == 4 && scan_number(4, 4, year_);
  }

  bool settle_order() {
    const bool known = order_ != DateOrder::unknown;
    if (known ? order_ == DateOrder::month_first : month_ > 12) std::swap(day_, month_);
    return known || day_ > 12 || day_ == month_;
  }

  bool scan_clock() {
    const size_t digits = digits_ahead();
    if (digits == 0) return true;
    int minute = 0;
    int second = 0;
    scan_number(1, 2, hour_);
    const auto next_part = [&] { return digits > 2 ? digits_ahead() != 0 : text_.skip(":"); };
    if (next_part()) {
      if (!scan_number(2, 2, minute)) return false;
      if (next_part()) {
        if (!scan_number(2, 2, second)) return false;
        if (text_.one_of(".,") != 0) time_.nanoseconds = text_.billionths();
        separable_ = digits == 2;
      }
    }
    // A leap second belongs to its minute.
    time_.second = (hour_ * 60 + minute) * 60 + std::min(second, 59);
    return minute < 60 && second <= 60 && time_.second <= kSecondsInDay && digits_ahead() == 0;
  }

  bool scan_half_of_day() {
    text_.skip("\u202F");
    text_.skip_all(" ");
    const bool afternoon = scan_word("pm") || scan_word("p.m.");
    if (!afternoon && !scan_word("am") && !scan_word("a.m.")) return true;
    text_.skip_all(" ");
    separable_ = false;
    time_.second += ((afternoon ? 12 : 0) - (hour_ == 12 ? 12 : 0)) * 3600;
    return hour_ >= 1 && hour_ <= 12;
  }

  bool scan_zone() {
    if (scan_word("z") || scan_word("utc") || scan_word("gmt")) time_.offset = 0;
    if (const char sign = text_.one_of("+-"); sign != 0) {
      int hours = 0;
      int minutes = 0;
      if (digits_ahead() == 3 || !scan_number(1, 2, hours)) return false;
      if ((text_.skip(":") || digits_ahead() != 0) && !scan_number(2, 2, minutes)) return false;
      if (hours > 23 || minutes > 59 || digits_ahead() != 0) return false;
      time_.offset = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
      // Go adds the zone's name: "+0100 CET".
      if (text_.skip(" ")) text_.letters();
    }
    // Java adds it in brackets: "+01:00[Europe/Paris]".
    if (time_.offset && text_.rest().starts_with('[') && text_.rest().ends_with(']')) text_ = Scanner({});
    return true;
  }

  bool settle_day() {
    const std::chrono::year_month_day date = std::chrono::year(year_) / month_ / day_;
    if (!date.ok()) return false;
    const std::chrono::sys_days day = date;
    time_.day = static_cast<int32_t>(day.time_since_epoch().count());
    return true;
  }

  std::string_view whole_;
  Scanner text_;
  DateOrder order_;
  int year_ = -1;
  int month_ = 0;
  int day_ = 0;
  int hour_ = 0;
  bool separable_ = false;
  SpeltTime time_;
};

}  // namespace

[[gnu::flatten]] std::optional<SpeltTime> parse_spelt_time(std::string_view text, DateOrder order) {
  return TimeParser(text, order).parse();
}

DateOrder evident_date_order(std::string_view text) {
  // Only a date that starts with a short number and a slash or a dash can be in doubt.
  Scanner start({std::ranges::find_if(text, is_digit), text.end()});
  if (start.digits(2).empty() || start.one_of("/-") == 0) return DateOrder::unknown;
  const bool day_first = parse_spelt_time(text, DateOrder::day_first).has_value();
  if (day_first == parse_spelt_time(text, DateOrder::month_first).has_value()) return DateOrder::unknown;
  return day_first ? DateOrder::day_first : DateOrder::month_first;
}

}  // namespace tallyho
