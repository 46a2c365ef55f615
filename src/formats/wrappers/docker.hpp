// The lines of Docker's json-file driver:
//
//     {"log":"hello\n","stream":"stdout","time":"2024-01-01T00:00:01.123456789Z"}
#pragma once

#include <optional>
#include <string_view>

namespace tallyho::formats {

// The text of a member that holds a string, with its escapes. It may be cut short with the line.
std::optional<std::string_view> docker_member(std::string_view line, std::string_view quoted_name);

}  // namespace tallyho::formats
