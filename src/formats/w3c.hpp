// The W3C extended log format of IIS and CloudFront, whose #Fields lines name the columns that follow.
#pragma once

#include <memory>
#include <string_view>

#include "formats/layout.hpp"

namespace tallyho::formats {

bool is_w3c_header(std::string_view line);

// The layout's names are those of the #Fields lines among the padded `lines`.
std::unique_ptr<Layout> w3c_layout(const Request& request, std::string_view lines);

}  // namespace tallyho::formats
