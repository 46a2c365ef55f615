#include "values/time_spelling.hpp"

#include <array>
#include <utility>

#include "base/fail.hpp"
#include "values/local_zone.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

bool starts_recent_year(std::string_view text) { return text.starts_with("19") || text.starts_with("20"); }

// Each scan_ function says whether the text went on as it expects.
class TimeParser {
 public:
  TimeParser(std::string_view text, TimePlace place) : whole_(text), text_(text), place_(place) {}

  std::optional<SpeltTime> parse_whole() {
    text_.skip_all(" \t[");
    if (!scan_time()) return std::nullopt;
    text_.skip_all(" \t]");
    return text_.done() ? std::optional(time_) : std::nullopt;
  }

  size_t measure() { return scan_time() && clock_parts_ >= 2 && text_.at_word_end() ? taken() : 0; }

 private:
  bool scan_time() {
    if (Scanner ahead = text_; is_weekday(ahead.letters())) {
      text_ = ahead;
      text_.skip_all(", ");
    }
    if (!scan_date()) return false;
    skip_to_clock();
    const size_t date_size = taken();
    if (!scan_clock()) return false;
    const size_t zone_size = text_.rest().size();
    if (!scan_half_of_day()) return false;
    scan_zone_and_year();
    if (separable_) {
      time_.date_size = date_size;
      time_.zone_size = zone_size;
    }
    // Without a year, it takes a clock to tell a date from other words and numbers.
    return (has_year() || clock_parts_ >= clock_parts_for_no_year_) && date_.is_possible();
  }

  size_t taken() const { return whole_.size() - text_.rest().size(); }
  size_t digits_ahead() const { return Scanner(text_).digits().size(); }
  bool has_year() const { return date_.year != WrittenDate::kNoYear; }
  bool in_line() const { return place_ == TimePlace::in_line; }

  bool scan_number(size_t fewest, size_t most, int& number) {
    Scanner ahead = text_;
    const std::string_view digits = ahead.digits(most);
    if (digits.size() < fewest) return false;
    number = small_number(digits);
    text_ = ahead;
    return true;
  }

  bool scan_word(std::string_view word) {
    Scanner behind(text_.rest().substr(std::min(word.size(), text_.rest().size())));
    if (!equal_ignoring_case(text_.rest().substr(0, word.size()), word)) return false;
    if (in_line() && !behind.at_word_end()) return false;
    text_ = behind;
    return true;
  }

  bool scan_month_name() {
    Scanner ahead = text_;
    date_.month = month_named(ahead.letters());
    if (date_.month != 0) text_ = ahead;
    return date_.month != 0;
  }

  // Of four digits or two.
  bool scan_year() {
    const size_t digits = digits_ahead();
    if ((digits != 4 && digits != 2) || !scan_number(2, 4, date_.year)) return false;
    if (digits == 2) date_.year = full_year(date_.year);
    return true;
  }

  bool scan_date() {
    switch (digits_ahead()) {
      case 0: return scan_date_from_month();
      case 1:
      case 2: return scan_date_from_day();
      case 4: return text_.rest().substr(4).starts_with(' ') ? scan_month_and_day() : scan_date_from_year();
      case 8:
      case 12:
      case 14:
        return (!in_line() || starts_recent_year(text_.rest())) && scan_number(4, 4, date_.year) &&
               scan_month_and_day();
      default: return false;
    }
  }

  bool scan_month_and_day() { return scan_number(2, 2, date_.month) && scan_number(2, 2, date_.day); }

  bool scan_date_from_year() {
    scan_number(4, 4, date_.year);
    const char mark = text_.one_of("-/.");
    return mark != 0 && (scan_number(1, 2, date_.month) || scan_month_name()) && text_.skip({&mark, 1}) &&
           digits_ahead() <= 2 && scan_number(1, 2, date_.day);
  }

  bool scan_date_from_month() {
    if (!scan_month_name()) return false;
    text_.skip_all("-/. ");
    if (digits_ahead() > 2 || !scan_number(1, 2, date_.day)) return false;
    text_.skip_all("-/, ");
    if (digits_ahead() == 4) scan_year();
    clock_parts_for_no_year_ = 2;
    return true;
  }

  bool scan_date_from_day() {
    const size_t start = taken();
    scan_number(1, 2, date_.day);
    const char mark = text_.one_of("-/. ");
    text_.skip_all(" ");
    if (scan_month_name()) {
      text_.skip_all("-/., ");
      const bool clock_follows =
          mark == ' ' && digits_ahead() <= 2 && text_.rest().substr(0, 3).contains(':');
      return clock_follows || scan_year();
    }
    if (mark == 0 || mark == ' ' || !scan_number(1, 2, date_.month)) return false;
    const bool padded = taken() - start == 5;
    if (!text_.skip({&mark, 1})) {
      // With a dash it is ISO 8601 without the year.
      if (mark == '-') std::swap(date_.day, date_.month);
      date_.month_may_be_first = mark != '-';
      return padded && text_.rest().starts_with(' ');
    }
    text_.skip_all(" ");
    date_.month_may_be_first = mark != '.';
    date_.year_may_be_first = padded && digits_ahead() == 2;
    return scan_year();
  }

  void skip_to_clock() {
    if (text_.one_of("Tt:_") != 0) return;
    // Behind a dash, HH:MM alone is an offset.
    const std::string_view rest = text_.rest();
    if (rest.size() >= 9 && rest[0] == '-' && (rest[3] == ':' || rest[3] == '.') && rest[6] == rest[3]) {
      text_.skip("-");
    }
    text_.skip_all(", ");
    if (!text_.skip("- ")) text_.skip("at ");
  }

  bool scan_clock() {
    const size_t digits = digits_ahead();
    if (digits == 0) return true;
    const bool compact = digits > 2;
    // In a line, a number behind a date is seldom its clock.
    if (compact && in_line() && digits != 6) return false;
    scan_number(1, 2, hour_);
    const std::string_view rest = text_.rest();
    const std::string_view mark = rest.size() >= 6 && rest[0] == '.' && rest[3] == '.' ? "." : ":";
    const size_t minutes_at = taken() + 1;
    std::array<int, 2> parts{};
    clock_parts_ = 1;
    for (int& part : parts) {
      Scanner ahead = text_;
      if ((!compact && !ahead.skip(mark)) || Scanner(ahead).digits(1).empty()) break;
      text_ = ahead;
      if (!scan_number(2, 2, part)) return false;
      ++clock_parts_;
    }
    if (digits_ahead() != 0) return false;
    if (clock_parts_ == 3) {
      const bool usual = !compact && mark == ":";
      if (usual) time_.minutes_at = minutes_at;
      separable_ = usual && digits == 2;
      scan_fraction();
    }
    const auto [minute, second] = parts;
    // A leap second belongs to its minute.
    time_.second = (hour_ * 60 + minute) * 60 + std::min(second, 59);
    return minute < 60 && second <= 60 && time_.second <= kSecondsInDay;
  }

  void scan_fraction() {
    Scanner ahead = text_;
    const char mark = ahead.one_of(".,:");
    const size_t size = Scanner(ahead).digits().size();
    if (mark == 0 || (mark == ':' && size != 3)) return;
    // In a line, a comma may as well end the time.
    if (in_line() && size < (mark == ',' ? 3 : 1)) return;
    time_.nanoseconds = ahead.billionths();
    time_.fraction_size = size;
    separable_ = separable_ && mark != ':';
    text_ = ahead;
  }

  bool scan_half_of_day() {
    // Syslog has no year, and the host that follows its clock may have any name.
    if (in_line() &&
        (hour_ == 0 || hour_ > 12 || (!has_year() && !text_.rest().substr(0, 5).contains('M')))) {
      return true;
    }
    const Scanner behind_clock = text_;
    text_.skip("\u202F");
    text_.skip_all(" ");
    const bool afternoon = scan_word("pm") || scan_word("p.m.");
    if (!afternoon && !scan_word("am") && !scan_word("a.m.")) {
      text_ = behind_clock;
      return true;
    }
    separable_ = false;
    time_.second += ((afternoon ? 12 : 0) - (hour_ == 12 ? 12 : 0)) * 3600;
    return hour_ >= 1 && hour_ <= 12;
  }

  // ctime() and date put the year last, and git before the zone.
  void scan_zone_and_year() {
    time_.zone = scan_zone(text_, place_);
    Scanner ahead = text_;
    if (has_year() || clock_parts_for_no_year_ != 2 || !ahead.skip(" ")) return;
    const std::string_view year = ahead.digits();
    if (year.size() != 4 || (in_line() && !starts_recent_year(year)) || !ahead.at_word_end()) return;
    date_.year = small_number(year);
    separable_ = false;
    text_ = ahead;
    if (!time_.zone.offset && !time_.zone.name) time_.zone = scan_zone(text_, place_);
  }

  std::string_view whole_;
  Scanner text_;
  TimePlace place_;
  SpeltTime time_;
  WrittenDate& date_ = time_.date;
  int hour_ = 0;
  int clock_parts_ = 0;  // Of hour, minute and second.
  int clock_parts_for_no_year_ = 3;
  bool separable_ = false;
};

}  // namespace

[[gnu::flatten]] std::optional<SpeltTime> parse_spelt_time(std::string_view text) {
  return TimeParser(text, TimePlace::alone).parse_whole();
}

bool is_clock(std::string_view text) {
  return trim_spaces(text).substr(0, 3).contains(':') && parse_spelt_time(concat("2000-01-01 ", text));
}

[[gnu::flatten]] size_t spelt_time_size(std::string_view line) {
  return TimeParser(line, TimePlace::in_line).measure();
}

}  // namespace tallyho
