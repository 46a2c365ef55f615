#pragma once

#include <cstddef>
#include <string_view>

namespace tallyho::text {

constexpr size_t kFewestToUnescapeQuotes = 32;

// Moves text to `to`, without the backslashes before its quotes, and returns the end. It stops at any other
// escape, and short of the text's end. JSON within JSON has such a quote every few bytes.
char* unescape_quotes(char* to, std::string_view& text);

}  // namespace tallyho::text
