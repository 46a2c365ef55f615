#pragma once

#include <string_view>

namespace tallyho::formats {

// Writes what the text between a JSON string's quotes stands for, which is never longer, and returns the
// end. An escape that JSON lacks, such as nginx's \x22 or half a surrogate pair, stays as written.
char* unescape_json(char* to, std::string_view text);

}  // namespace tallyho::formats
