// A format that is only a template and some names, such as a load balancer's log.
#pragma once

#include <array>
#include <memory>
#include <string_view>

#include "formats/access/names.hpp"
#include "formats/named/line_template.hpp"

namespace tallyho::formats {

struct NamedFormat {
  std::string_view name;
  uint8_t saved_id;

  // A line is a record if it is one of `access`, and the template describes its text from the status on.
  bool extends_access = false;
  LineTemplate line;

  // The access names that the template's own do not yield. A source "a..c" is the text from a to c. Where a
  // name comes twice, the second source stands in for a dash.
  std::array<Alias, 10> aliases;

  // For the tests: a line, and below it some of its values as "name=value|name=value"; and so on.
  std::string_view samples;
};

// `shortest` is the format's template for no values.
bool fits_named_format(const NamedFormat& format, const LineTemplate& shortest, std::string_view line);

std::unique_ptr<Layout> named_layout(const NamedFormat& format, const FormatType& type,
                                     const Request& request);

}  // namespace tallyho::formats
