// Reads an nginx log_format or an Apache LogFormat, bare or as it stands in a configuration file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tallyho::formats {

struct LogVariable {
  std::string name;     // nginx's, where it has one. Empty for the text in front of the first variable.
  std::string written;  // As in the format: "$status", "%>s".
  std::string after;    // The text up to the next variable.
};

// The first element is the text in front. Throws a usage error.
std::vector<LogVariable> parse_log_format(std::string_view pasted);

}  // namespace tallyho::formats
