// The codes by which programs colour their output, or move the cursor: ESC [ 31 m.
#pragma once

#include <string_view>

namespace tallyho::text {

constexpr char kEscape = '\x1b';

// Writes the text without them, and returns the end. `to` may be the text's own start.
char* strip_colours(char* to, std::string_view text);

}  // namespace tallyho::text
