// A log format as the steps that read a line: each takes one variable's value and the text behind it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/access/log_syntax.hpp"
#include "formats/literal.hpp"
#include "values/time_pattern.hpp"

namespace tallyho::formats {

enum class ValueKind : uint8_t {
  text,
  list,     // "0.001, 0.002 : -"
  address,  // One that a colon follows, and that may hold colons itself.
  host,     // Right before a path.
  number,   // Or a dash. This kind and those below are tested by how they start.
  status,   // This kind and those below end by themselves, without a stop byte.
  time,
  pattern,  // A time written by %{...}t.
  nothing,  // The first step, which has only the text before the first variable.
};

// What is known of a variable's values.
struct LogValue {
  ValueKind kind = ValueKind::text;
  char stop = '\n';       // The byte behind the value. A line break stands for the end of the line.
  bool optional = false;  // A number may be empty, and a pattern a dash.
  std::optional<TimePattern> pattern;
};

struct LogStep {
  std::string name;  // The same as `written` if another variable takes the name.
  std::string written;
  int rank = 0;
  LogValue value;
  Literal after;  // Follows the value.
  LogValue next;  // The value of the next step.

  size_t size = 0;         // The length of a status, or the usual length of a time.
  size_t sign = 0;         // Where the + or - of the zone is, in a time of that length.
  size_t inner_stops = 0;  // How often the value itself holds its stop.

  // For an address: the number of colons in the format's text after it, up to the first other byte, and that
  // byte.
  size_t colons = 0;
  char stop_of_colons = '\n';

  bool raw = false;            // Quotes in the value are not escaped.
  char before_next_quote = 0;  // For `raw`: the byte before the format's next quote, if it has one.

  // Whether it takes no text and tests none, as the first step of most formats.
  bool matches_any_line() const {
    return value.kind == ValueKind::nothing && after.size() == 0 && next.kind < ValueKind::number;
  }
};

std::vector<LogStep> plan_log_steps(const LogSyntax& syntax);

}  // namespace tallyho::formats
