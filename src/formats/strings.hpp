// Tests of bytes and trimming of text, for all formats.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "values/digits.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {

constexpr bool is_hex_digit(char byte) {
  return is_digit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'f');
}
constexpr bool is_space_or_tab(char byte) { return byte == ' ' || byte == '\t'; }

// For each value of a byte, whether it is among the given ones.
constexpr std::array<bool, 256> byte_set(std::string_view bytes) {
  std::array<bool, 256> set{};
  for (const char byte : bytes) set[static_cast<uint8_t>(byte)] = true;
  return set;
}

inline const char* end_of(std::string_view text) { return text.data() + text.size(); }

inline std::string_view without_leading(std::string_view text, std::string_view bytes) {
  return text.substr(std::min(text.find_first_not_of(bytes), text.size()));
}

inline std::string_view without_outer(std::string_view text, std::string_view bytes) {
  text = without_leading(text, bytes);
  return text.substr(0, text.find_last_not_of(bytes) + 1);
}

// Removes at most `size` bytes, and returns them.
inline std::string_view take_front(std::string_view& text, size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

inline bool is_blank_line(std::string_view line) { return std::ranges::all_of(line, is_space_or_tab); }

// Whether an odd number of backslashes stands right before `at`, from `begin` on.
inline bool is_escaped(const char* begin, const char* at) {
  const char* run = at;
  while (run != begin && run[-1] == '\\') --run;
  return (at - run) % 2 != 0;
}

}  // namespace tallyho::formats
