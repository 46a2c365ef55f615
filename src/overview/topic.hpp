#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tallyho/query.hpp"
#include "values/time_style.hpp"

namespace tallyho::overviews {

// One thing that the overview tells. It is an ordinary query, so the command that is shown gives the same
// rows.
struct Topic {
  enum class Kind : uint8_t {
    values,
    field,     // Also how many values are missing, and their range.
    sizes,     // The values by count, and by the query's sum.
    patterns,  // Counted as shapes.
    times,     // Counted by the second.
  };

  Kind kind = Kind::values;
  std::string title;
  Query query;
  bool is_plain = false;  // It counts one field of all records, so one query can serve many such.
  // Of the routes with errors, where the topic before them is the sizes of routes: the field of the status.
  // One query then serves both.
  Field status;

  // How a field spells its values.
  std::optional<TimeStyle> times;  // If they are times.
  char decimal_mark = 0;
};

// What the overview tells of one input.
struct Outline {
  std::string format_name;
  Format format = Format::automatic;
  bool has_open_fields = false;  // An input with other fields is of the same kind all the same.
  std::vector<Topic> topics;     // The first counts each record once. Empty if there is no record.
  std::vector<std::string> notes;
};

}  // namespace tallyho::overviews
