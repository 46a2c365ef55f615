#include "wording.hpp"

#include <algorithm>

#include "tallyho/error.hpp"

namespace tallyho::cli {

void refuse(const std::string& message) { throw Error(Error::Kind::usage, message); }

std::string in_quotes(std::string_view text) { return '\'' + std::string(text) + '\''; }

std::string one_of(const std::vector<std::string_view>& words) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 == words.size() ? " or " : ", ";
    text += words[i];
  }
  return text;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  while (!text.empty()) {
    words.push_back(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(text.size(), words.back().size() + 1));
  }
  return words;
}

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char byte : text) {
    if (special.contains(byte)) result += '\\';
    result += byte;
  }
  return result;
}

}  // namespace tallyho::cli
