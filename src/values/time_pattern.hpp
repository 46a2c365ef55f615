// A format of strftime(), as --time-format and Apache's %{...}t take it. Apache also has words, such as
// msec_frac.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "values/scanner.hpp"

namespace tallyho {

enum class TimePart : uint8_t {
  year,
  week_year,
  short_year,
  month,
  month_name,
  day,
  day_of_year,
  hour,
  hour_of_half,
  half_of_day,
  minute,
  second,
  fraction,
  offset,
  zone_name,
  unix_seconds,
  unix_subseconds,  // Milliseconds or microseconds since the epoch.
  other,            // Not needed for the time, such as a weekday.
};

constexpr uint32_t bit_of(TimePart part) { return 1U << static_cast<int>(part); }

// The text of each part. It is empty for those that a line lacks.
class TimeParts {
 public:
  std::string_view operator[](TimePart part) const { return texts_[static_cast<size_t>(part)]; }
  bool has(TimePart part) const { return !(*this)[part].empty(); }

  // Keeps the text unless the part already has one.
  void offer(TimePart part, std::string_view text) {
    if (!has(part)) texts_[static_cast<size_t>(part)] = text;
  }

 private:
  std::array<std::string_view, static_cast<size_t>(TimePart::other) + 1> texts_;
};

class TimePattern {
 public:
  // Nothing unless the format has conversions, and all are known. `after` follows it in the log format.
  static std::optional<TimePattern> compile(std::string_view format, std::string_view after);

  // The same, as strptime() takes it: a space stands for any number of blanks. Seconds may have a fraction.
  static std::optional<TimePattern> compile_for_input(std::string_view format);

  // Returns the end of the time that starts at `begin`, or null. Offers its parts, if they are wanted.
  const char* match(const char* begin, const char* end, TimeParts* parts = nullptr) const;

  // The parts that a match gives, as a mask of bit_of().
  uint32_t parts() const;

 private:
  struct Conversion {
    TimePart part;
    size_t digits;  // The most that it has, or 0 for a word.
    std::string after;
    bool may_have_fraction = false;
  };

  bool append(std::string_view format);
  bool skip_literal(Scanner& text, std::string_view literal) const;

  std::string before_;
  std::vector<Conversion> conversions_;
  std::string offset_;  // The zone, if the format states it as plain text.
  bool loose_spaces_ = false;
};

}  // namespace tallyho
