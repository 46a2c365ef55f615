// The strings of JSON: their escapes, and where they stand in an array or an object.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tallyho::text {

// Control characters count as white space, so that NUL padding in front of a line does no harm.
constexpr bool is_json_space(char byte) { return static_cast<uint8_t>(byte) <= ' '; }

// Writes what the text between a JSON string's quotes stands for, which is never longer, and returns the
// end. An escape that JSON lacks, such as nginx's \x22 or half a surrogate pair, stays as written. Colour
// codes are left out.
char* unescape_json(char* to, std::string_view text);

// Whether a value that the parser took from `record`, or the record itself, is an array or an object with
// strings or names in it.
bool holds_json_strings(std::string_view value, std::string_view record);

// Takes text from the front of a sound array or object, up to the end of its next string that is no member's
// name. Returns what is between the quotes, or none if there is no such string.
std::optional<std::string_view> take_json_string(std::string_view& container);

}  // namespace tallyho::text
