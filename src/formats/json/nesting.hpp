// Finds the brackets of JSON that lie outside strings, 64 bytes at a time. It checks nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tallyho::formats {

// What holds at some place in the text, each as 0 or 1.
struct JsonQuoting {
  uint64_t escape = 0;  // A backslash escapes the next byte.
  uint64_t string = 0;  // Inside a string.
};

constexpr size_t kBracketBlock = 2048;
using BracketOffsets = std::array<uint16_t, kBracketBlock + 4>;

// Takes a padded block of at most kBracketBlock bytes, moves `quoting` to its end, and returns the number of
// offsets.
size_t find_json_brackets(std::string_view block, JsonQuoting& quoting, BracketOffsets& offsets);

}  // namespace tallyho::formats
