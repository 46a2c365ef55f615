#pragma once

#include <algorithm>
#include <string_view>

#include "values/digits.hpp"

namespace tallyho {

constexpr char ascii_lower(char byte) {
  return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + 32) : byte;
}

constexpr bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, ascii_lower, ascii_lower);
}

constexpr bool is_ascii_letter(char byte) { return ascii_lower(byte) >= 'a' && ascii_lower(byte) <= 'z'; }

// What a few digits spell.
constexpr int small_number(std::string_view digits) {
  int number = 0;
  for (const char digit : digits) number = number * 10 + (digit - '0');
  return number;
}

// Without the spaces, tabs and no-break spaces at either end.
constexpr std::string_view trim_spaces(std::string_view text) {
  for (size_t size = 0; size != text.size() && !text.empty();) {
    if (text.front() > ' ' && text.back() > ' ' && text.front() < 0x7F && text.back() < 0x7F) break;
    size = text.size();
    for (const std::string_view space : {" ", "\t", "\u00A0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

// Without the double quotes around it, if it has them.
constexpr std::string_view unquoted(std::string_view text) {
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2)
                                                                       : text;
}

// Takes short text apart from the front. What a call does not find, it leaves.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }
  bool done() const { return rest_.empty(); }

  bool at_word_end() const { return done() || (!is_digit(rest_[0]) && !is_ascii_letter(rest_[0])); }

  bool skip(std::string_view prefix) {
    if (done() || rest_[0] != prefix[0] || (prefix.size() > 1 && !rest_.starts_with(prefix))) return false;
    take(prefix.size());
    return true;
  }

  // The character taken, or 0.
  char one_of(std::string_view characters) {
    return !done() && std::ranges::count(characters, rest_[0]) != 0 ? take(1)[0] : '\0';
  }

  void skip_all(std::string_view characters) {
    while (one_of(characters) != 0) continue;
  }

  std::string_view digits(size_t most = std::string_view::npos) { return take_while(is_digit, most); }

  // Takes the digits after a decimal mark, and returns what they stand for, rounded down.
  uint32_t billionths() {
    uint64_t value = 0;
    size_t size = 0;
    for (; size < rest_.size() && is_digit(rest_[size]); ++size) {
      if (size < 9) value += static_cast<uint64_t>(rest_[size] - '0') * kPowersOfTen[8 - size];
    }
    take(size);
    return static_cast<uint32_t>(value);
  }

  std::string_view letters() { return take_while(is_ascii_letter, std::string_view::npos); }

 private:
  std::string_view take(size_t size) {
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view take_while(auto wanted, size_t most) {
    size_t size = 0;
    while (size < std::min(most, rest_.size()) && wanted(rest_[size])) ++size;
    return take(size);
  }

  std::string_view rest_;
};

}  // namespace tallyho
