// JSON Lines.
//
// A record is a line that holds one object or array, by the whole grammar of RFC 8259 and at any depth. What
// real logs need is allowed too: any bytes and escapes in strings, control characters as white space, leading
// zeros, NaN and Infinity. A line of white space is ignored. Any other is bad, whatever the fields asked for.
//
// A name is a path such as a.b.0, and a member's name may cover several of its segments. The number N is the
// Nth member or element of the top level. Of several values for one path, the first that is not null counts.
// elements.hpp reads paths with [], and document.hpp recognises JSON that is not in lines.
#pragma once

#include <memory>
#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// Whether the padded line is a record, or starts and ends as an object does.
bool looks_like_json(std::string_view line);

// The layout's names are the paths met in the head's lines, in order.
std::unique_ptr<Layout> json_layout(const FormatType& type, const Request& request, const Head& head);

}  // namespace tallyho::formats
