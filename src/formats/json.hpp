// JSON Lines.
//
// A record is a line that holds one object or array, by the whole grammar of RFC 8259 and at any depth. What
// real logs need is allowed too: any bytes and escapes in strings, control characters as white space, leading
// zeros, NaN and Infinity. A line of white space is ignored. Any other is bad, whatever the fields asked for.
//
// A name is a path such as a.b.0, and a member's name may cover several of its steps. The number N is the Nth
// member or element of the top level. Of several values for one path, the first that is not null counts.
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
