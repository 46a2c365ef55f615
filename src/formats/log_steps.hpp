// A log format as the steps that read a line: each takes one variable's value and the text behind it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/log_syntax.hpp"
#include "formats/log_text.hpp"

namespace tallyho::formats {

// What is known of a variable's values.
enum class Shape : uint8_t {
  text,
  list,    // "0.001, 0.002 : -"
  number,  // Or a dash.
  status,  // From here on, the size is fixed.
  time,
  nothing,  // The start of the line.
};

struct LogStep {
  std::string name;
  std::string written;
  Shape shape = Shape::text;
  size_t size = 0;                 // Where it is fixed.
  Literal after;                   // Follows the value.
  char stop = '\n';                // The byte behind the value. A line break stands for the end of the line.
  size_t inner_stops = 0;          // How often the value itself holds that byte.
  Shape next_shape = Shape::text;  // Those of the step that follows.
  char next_stop = '\n';

  bool is_fixed() const { return shape >= Shape::status; }
};

std::vector<LogStep> plan_log_steps(const std::vector<LogVariable>& variables);

}  // namespace tallyho::formats
