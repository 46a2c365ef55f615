// Lines of key=value and key="quoted value".
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "formats/layout.hpp"

namespace tallyho::formats {

// Whether the padded line starts with a pair, or has several, whose keys look like names.
bool is_logfmt_line(std::string_view line);

// The layout's names are the keys of the padded `lines`.
std::unique_ptr<Layout> logfmt_layout(const Request& request, std::string_view lines);

}  // namespace tallyho::formats
