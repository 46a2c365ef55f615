// The shape of a message is the message with its plainest variables masked. It is all that is done for each
// record: shapes are counted as any key is, and the finer rules see each different shape once.
//
// A piece is a run of plain characters, which are printable ASCII but for  ! " ' ( ) , . : ; < = > [ ] ` { |
// } It also takes in
//   - a dot before a plain character, unless it follows a dot;
//   - a colon or a comma between digits, and a colon before //;
//   - equals signs behind a question mark, as in the query of a URL.
// It is masked if it has a digit, a colon or an equals sign, or starts with a slash and a plain character.
// Saved results hold shapes, so these rules are part of their format.
#pragma once

#include <span>
#include <string_view>

#include "memory/arena.hpp"

namespace tallyho::patterns {

constexpr std::string_view kWildcard = "<*>";

// A wildcard stands for whatever follows this many bytes of a message.
constexpr size_t kLongestMessage = 4 * kKiB;
constexpr size_t kLongestShape = 2 * kLongestMessage + 2 * kWildcard.size();

constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

constexpr std::string_view trim_spaces(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

// Replaces each padded message with its shape.
void replace_with_shapes(std::span<std::string_view> messages, Arena& arena);

}  // namespace tallyho::patterns
