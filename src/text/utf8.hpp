// UTF-8 as logs hold it: a byte that is not part of a well-formed character stands for itself.
#pragma once

#include <utf8proc.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tallyho::text {

constexpr size_t kLongestCharacter = 4;

struct Character {
  static constexpr char32_t kInvalid = 0x110000;

  char32_t code = kInvalid;
  size_t size = 1;

  bool valid() const { return code != kInvalid; }
};

inline bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

// The first character of a text that is not empty.
inline Character first_character(std::string_view text) {
  if ((text[0] & 0x80) == 0) return {static_cast<char32_t>(text[0])};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()), std::ssize(text), &code);
  return size > 0 ? Character{static_cast<char32_t>(code), static_cast<size_t>(size)} : Character{};
}

// Whether a display would obey a character or hide it, rather than show it. Also true of invalid bytes.
bool is_control(char32_t code);

bool is_ascii(std::string_view padded);

// The bytes of a text that are part of no character.
struct InvalidBytes {
  size_t count = 0;
  size_t first = 0;  // Its index, if there is one.
};

InvalidBytes find_invalid_bytes(std::string_view padded);

}  // namespace tallyho::text
