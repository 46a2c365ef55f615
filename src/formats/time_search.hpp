// Finds the fields that hold an input's time, by their values in its head.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/head.hpp"
#include "formats/layout.hpp"
#include "memory/budget.hpp"

namespace tallyho::formats {

struct TimeFields {
  FieldRef date;  // Or the whole time.
  std::optional<FieldRef> clock;
};

class TimeSearch {
 public:
  // All must outlive it. It finds nothing in an input whose fields cannot be listed.
  TimeSearch(const Reading& reading, std::string_view name, const Head& head, const TimeStyle& style,
             Budget& budget);

  // The field in which a well-known program logs its time.
  std::optional<TimeFields> by_known_name() const;
  // The first field with a usual name that holds times, where another, such as `time`, is a duration.
  std::optional<TimeFields> by_usual_name() const;
  // The one field that holds times, or the one pair. Throws an Error if there are several.
  // It looks into no arrays but those that `path` goes through.
  std::optional<TimeFields> by_values(std::string_view path = {}) const;
  // The time of the elements that a path of JSON goes through, if the record has none of its own.
  std::optional<TimeFields> along(std::string_view path) const;
  // The pair of which this field is the clock.
  std::optional<TimeFields> with_clock(const FieldRef& clock) const;

 private:
  struct Sampled {
    std::string_view name;
    FieldRef field;
    std::string value;  // The first that is not blank.
  };

  std::vector<Sampled> sample(std::string_view path = {}) const;
  bool fit_together(const Sampled& date, const Sampled& clock) const;

  const Reading& reading_;
  std::string_view name_;
  const Head& head_;
  const TimeStyle& style_;
  Budget& budget_;
  std::unique_ptr<Layout> listed_;
};

// Whether a field with this name and first value is one of times.
bool holds_times(std::string_view name, std::string_view text, const TimeStyle& style);

// Whether it is a name that logs give their time, such as ts or eventTime.
bool is_time_name(std::string_view name);

// Whether it is a number that, as a Unix time in any unit, lies between 2001 and 2065.
bool is_recent_unix_time(std::string_view text);

}  // namespace tallyho::formats
