#include "text/json_string.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <functional>
#include <memory>

#include "text/colours.hpp"
#include "text/quotes.hpp"

namespace tallyho::text {
namespace {

struct JsonEscape {
  int32_t character = 0;
  size_t size = 0;  // 0 if it is not valid.
};

// The value of \uXXXX, or -1.
int32_t utf16_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return -1;
  uint16_t unit = 0;
  return std::from_chars(&text[2], &text[2] + 4, unit, 16).ptr == &text[2] + 4 ? unit : -1;
}

JsonEscape read_json_escape(std::string_view text) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  if (text.size() < 2) return {};
  if (const auto* letter = std::ranges::find(kLetters, text[1]); letter != kLetters.end()) {
    return {kMeanings[static_cast<size_t>(letter - kLetters.begin())], 2};
  }
  const int32_t first = utf16_unit(text);
  if (first < 0) return {};
  if (first < 0xD800 || first > 0xDFFF) return {first, 6};
  const int32_t second = utf16_unit(text.substr(6));
  if (first > 0xDBFF || second < 0xDC00 || second > 0xDFFF) return {};
  return {0x10000 + (first - 0xD800) * 0x400 + (second - 0xDC00), 12};
}

}  // namespace

char* unescape_json(char* to, std::string_view text) {
  char* coloured = nullptr;  // From the first escape character on.
  for (;;) {
    if (text.size() >= kFewestToUnescapeQuotes) to = unescape_quotes(to, text);
    const size_t plain = text.copy(to, text.find('\\'));
    to += plain;
    text.remove_prefix(plain);
    if (text.empty()) return coloured == nullptr ? to : strip_colours(coloured, {coloured, to});
    const JsonEscape escape = read_json_escape(text);
    if (escape.character == kEscape && coloured == nullptr) coloured = to;
    if (escape.size == 0) {
      *to++ = '\\';
    } else {
      to += utf8proc_encode_char(escape.character, reinterpret_cast<utf8proc_uint8_t*>(to));
    }
    text.remove_prefix(std::max<size_t>(escape.size, 1));
  }
}

bool holds_json_strings(std::string_view value, std::string_view record) {
  if (value.data() == record.data()) return value.contains('"');
  // A string lies behind its quote, or has been unescaped to somewhere else.
  const bool in_record =
      std::less()(record.data(), value.data()) && std::less()(value.data(), std::to_address(record.end()));
  return (value.starts_with('[') || value.starts_with('{')) && in_record && value.data()[-1] != '"' &&
         value.contains('"');
}

std::optional<std::string_view> take_json_string(std::string_view& container) {
  for (size_t open = 0; (open = container.find('"')) != std::string_view::npos;) {
    size_t close = open + 1;
    while (close < container.size() && container[close] != '"') close += container[close] == '\\' ? 2 : 1;
    const std::string_view text = container.substr(open + 1, close - open - 1);
    container.remove_prefix(std::min(close + 1, container.size()));
    const auto next = std::ranges::find_if_not(container, is_json_space);
    if (next == container.end() || *next != ':') return text;
  }
  return std::nullopt;
}

}  // namespace tallyho::text
