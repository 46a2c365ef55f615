// The evidence for a format: an input's name, and its first records.
#pragma once

#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// Format::automatic where the evidence points to none.
Format format_by_name(std::string_view file_name);
Format format_by_content(const Request& request, const Head& head, std::string_view lines);

}  // namespace tallyho::formats
