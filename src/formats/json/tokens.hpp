// The first stage of parsing JSON, which works on bit masks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "text/json_string.hpp"

namespace tallyho::formats {

using text::is_json_space;

constexpr bool is_json_opener(char byte) { return (byte | 0x20) == '{'; }
constexpr bool is_json_container(std::string_view value) {
  return !value.empty() && is_json_opener(value[0]);
}

constexpr std::string_view without_json_space(std::string_view text) {
  while (!text.empty() && is_json_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return text;
}

// Finds the tokens of a line of JSON, which are the characters { } [ ] : , outside strings, 64 bytes at a
// time. It also checks all that needs no knowledge of nesting: strings are closed, numbers and literals are
// well spelt, and values alternate with colons and commas, a colon coming only after a string.
class JsonTokens {
 public:
  // After the last token comes kEnd if the line is valid so far as this class checks, and otherwise kFault.
  static constexpr char kEnd = '.';
  static constexpr char kFault = '!';

  // A token is a pointer to its character, and a cursor is its place in a buffer.
  using Cursor = const char* const*;

  // What one window must know of the last, each as 0 or 1.
  struct Carries {
    uint64_t escape = 0;      // A backslash escapes the first byte.
    uint64_t string = 0;      // Inside a string.
    uint64_t scalar = 0;      // Inside a number or a literal.
    uint64_t string_end = 0;  // The last byte that was not white space closed a string,
    uint64_t divider = 0;     // or was a colon or a comma,
    uint64_t open = 1;        // or opened an object or an array, or there was none.
  };

  struct State {
    std::string_view line;
    size_t done = 0;
    Carries carries;
    bool has_escapes = false;
    // Filled with tokens and then with null, kEnd or kFault.
    std::array<const char*, 256> buffer;
  };

  JsonTokens();

  // The first token of a padded line.
  Cursor start(std::string_view line) {
    state_.line = line;
    state_.done = 0;
    state_.carries = {};
    state_.has_escapes = false;
    return refill();
  }

  // It may refill the buffer, so earlier cursors become invalid, while their tokens stay valid. There is
  // nothing after kEnd and kFault.
  Cursor next(Cursor cursor) { return *++cursor != nullptr ? cursor : refill(); }

  // In valid JSON: the token behind the object or array that the cursor opens, or else the cursor.
  Cursor after_value(Cursor cursor) {
    for (size_t depth = 0; depth != 0 || is_json_opener(**cursor); cursor = next(cursor)) {
      depth += is_json_opener(**cursor) ? 1 : 0;
      depth -= (**cursor | 0x20) == '}' ? 1 : 0;
    }
    return cursor;
  }

  // Whether there was a backslash, at least up to the latest token.
  bool has_escapes() const { return state_.has_escapes; }

 private:
  Cursor refill() {
    fill_(state_);
    return state_.buffer.data();
  }

  void (*fill_)(State&);
  State state_;
};

// The size of the number or literal that the text starts with, or 0.
size_t json_scalar_size(std::string_view text);

}  // namespace tallyho::formats
