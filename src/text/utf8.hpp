// UTF-8 as logs hold it: a byte that is not part of a well-formed character stands for itself.
#pragma once

#include <cstddef>
#include <string_view>

namespace tallyho::text {

constexpr size_t kLongestCharacter = 4;

struct Character {
  static constexpr char32_t kInvalid = 0x110000;

  char32_t code = kInvalid;
  size_t size = 1;
};

// The first character of a text that is not empty.
Character first_character(std::string_view text);

inline bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

// What a text holds besides ASCII.
struct Census {
  bool multibyte = false;
  bool invalid = false;
};

Census take_census(std::string_view padded);

// Copies the text with SUB in place of each invalid byte, so that offsets stay the same.
void copy_as_valid(std::string_view text, char* to);

}  // namespace tallyho::text
