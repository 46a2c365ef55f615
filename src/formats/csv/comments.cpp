#include "formats/csv/comments.hpp"

#include <algorithm>

#include "values/scanner.hpp"

namespace tallyho::formats {

bool is_numeric_cell(std::string_view cell) {
  return std::ranges::any_of(cell, is_digit) &&
         cell.find_first_not_of("0123456789+-.,:/%$eE \"\r") == std::string_view::npos;
}

bool has_comment_sign(std::string_view line) {
  return line.starts_with('#') &&
         (line.size() == 1 || line[1] == ' ' || line[1] == '#' || line[1] == '\r' || line[1] == '\n');
}

bool CommentRule::reads_as_prose(std::string_view text) const {
  const bool has_sign = has_comment_sign(text);
  if (has_sign && declared) return true;
  if (width == 1) return false;

  text = text.substr(0, kReach);
  bool has_words = false;
  size_t end = 1;  // Of the first cell.
  for (; end < text.size() && text[end] != separator && text[end] != '\n'; ++end) {
    has_words |= text[end] == ' ';
  }
  if (end == text.size() || text[end] == '\n') return has_sign || has_words || declared;
  if (!indented && text.substr(end + 1).starts_with(' ')) {
    return has_sign || (has_words && declared) || (tight && !is_digit(text[1]));
  }

  if (!has_sign || width == 0) return false;
  const std::string_view line = text.substr(0, text.find('\n'));
  const bool countable = line.size() < kReach && !line.contains('"');
  return countable && static_cast<size_t>(std::ranges::count(line, separator)) + 1 != width;
}

// Whether the line is as wide as the table, and has a number where the table has them.
bool CommentRule::fits_with_number(std::string_view text) const {
  if (numeric == 0) return false;
  text = text.substr(0, kReach);
  text = text.substr(0, text.find('\n'));
  size_t place = 0;
  bool quoted = false;
  bool has_number = false;
  for (size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] == '"') quoted = !quoted;
    if (at < text.size() && (quoted || text[at] != separator)) continue;
    has_number |= (numeric & column_bit(place++)) != 0 && is_numeric_cell(text.substr(start, at - start));
    start = at + 1;
  }
  return has_number && !quoted && place == width;
}

}  // namespace tallyho::formats
