#include "formats/w3c/row.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {

std::optional<W3cRow> W3cRow::split(std::string_view line, size_t count, bool commas) {
  for (const char separator : std::string_view(commas ? "," : "\t ")) {
    if (separator == '\t' && !line.contains(separator)) continue;
    for (const bool backslashes : {false, true}) {
      const W3cRow row(separator == ' ' ? without_outer(line, " \t") : line, separator, backslashes);
      if (row.count_cells() == count) return row;
    }
  }
  return std::nullopt;
}

std::string_view W3cRow::cell(size_t index) const {
  std::optional<std::string_view> rest = line_;
  for (; index > 0; --index) take_cell(rest);
  return take_cell(rest);
}

bool W3cRow::is_separator(char byte) const {
  return byte == separator_ || (separator_ == ' ' && byte == '\t');
}

// The size of the quoted cell that starts the text, or npos if it is never closed.
size_t W3cRow::quoted_size(std::string_view text) const {
  for (size_t at = text.find('"', 1); at != std::string_view::npos; at = text.find('"', at + 1)) {
    if (backslashes_ && is_escaped(text.data(), &text[at])) continue;
    if (at + 1 == text.size() || is_separator(text[at + 1])) return at + 1;
    if (text[at + 1] == '"') ++at;
  }
  return std::string_view::npos;
}

// Takes the first cell from `rest`, which has no value after the last one.
std::string_view W3cRow::take_cell(std::optional<std::string_view>& rest) const {
  std::string_view text = rest.value_or(kMissing);
  const auto* const plain_end = std::ranges::find_if(text, [&](char byte) { return is_separator(byte); });
  const std::string_view cell = take_front(
      text, text.starts_with('"') ? quoted_size(text) : static_cast<size_t>(plain_end - text.begin()));
  rest.reset();
  if (!text.empty()) rest = separator_ == ' ' ? without_leading(text, " \t") : text.substr(1);
  return cell;
}

// 0 if the line ends within quotes.
size_t W3cRow::count_cells() const {
  size_t count = 0;
  for (std::optional<std::string_view> rest = line_; rest; ++count) {
    const std::string_view cell = take_cell(rest);
    if (!rest && cell.starts_with('"') && quoted_size(cell) == std::string_view::npos) return 0;
  }
  return count;
}

std::string_view unquote_w3c_cell(std::string_view cell, Arena& scratch) {
  constexpr std::string_view kDoubled = R"("")";
  if (cell.size() < 2 || !cell.ends_with('"')) return cell;
  std::string_view text = cell.substr(1, cell.size() - 2);
  if (!text.contains(kDoubled)) return text;
  char* to = scratch.reserve(text.size());
  while (!text.empty()) *to++ = take_front(text, text.starts_with(kDoubled) ? 2 : 1)[0];
  return scratch.commit(to);
}

}  // namespace tallyho::formats
