#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/bytes.hpp"

namespace tallyho {

// What becomes of a byte order mark at the start of a line. `cat` leaves one wherever a file began.
enum class Marks : bool { drop, keep };

// Moves lines from the front of padded `text` to `lines`, without their LF or CRLF, and returns how many.
// That is at least one unless the text is empty; the end of the text ends a line too. The text is under 4
// GiB.
size_t split_lines(std::string_view& text, std::span<std::string_view, kBatchSize> lines,
                   Marks marks = Marks::drop);

// Without its LF or CRLF.
inline std::string_view first_line(std::string_view text) {
  text = text.substr(0, text.find('\n'));
  return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
}

// The number of LF bytes in padded text.
size_t count_line_breaks(std::string_view text);

}  // namespace tallyho
