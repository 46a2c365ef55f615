// The lines of Docker's json-file driver:
//
//     {"log":"hello\n","stream":"stdout","time":"2024-01-01T00:00:01.123456789Z"}
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// The member `log`, which may lack its line end. Without that, most need no copy.
inline constexpr std::string_view kDockerPayload = "@payload";

// That of JSON, with a shortcut for lines that are just as Docker writes them.
std::unique_ptr<Layout> docker_layout(const Request& request, const Head& head);

// The text of a member that holds a string, with its escapes. It may be cut short with the line.
std::optional<std::string_view> docker_member(std::string_view line, std::string_view quoted_name);

}  // namespace tallyho::formats
