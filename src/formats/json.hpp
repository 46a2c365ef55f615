// JSON Lines.
#pragma once

#include <memory>
#include <string_view>

#include "formats/layout.hpp"

namespace tallyho::formats {

// `head` is the padded start of an input, without a byte order mark.

// Whether a line of the head is a JSON object or array, and such lines are not outnumbered by others.
bool looks_like_json(std::string_view head);

// The layout's `names` are the paths met in the head, in order: the list for --fields.
std::unique_ptr<Layout> json_layout(const Request& request, std::string_view head);

}  // namespace tallyho::formats
