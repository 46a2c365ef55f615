#include "text/colours.hpp"

#include <cstring>

namespace tallyho::text {
namespace {

// Of the code at the start of the text, by ECMA-48: parameters, and then a final byte. 0 if there is none.
size_t colour_code_size(std::string_view text) {
  if (text.starts_with("\x1b(B")) return 3;  // `tput sgr0` writes it.
  if (!text.starts_with("\x1b[")) return 0;
  size_t size = 2;
  while (size < text.size() && text[size] >= '0' && text[size] <= '?') ++size;
  return size < text.size() && text[size] >= '@' && text[size] <= '~' ? size + 1 : 0;
}

}  // namespace

char* strip_colours(char* to, std::string_view text) {
  while (!text.empty()) {
    const size_t code = colour_code_size(text);
    const std::string_view kept = code != 0 ? text.substr(0, 0) : text.substr(0, text.find(kEscape, 1));
    std::memmove(to, kept.data(), kept.size());
    to += kept.size();
    text.remove_prefix(code + kept.size());
  }
  return to;
}

}  // namespace tallyho::text
