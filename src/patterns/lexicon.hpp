// What the spelling of one word says about it. These are conventions of programming and of English, and no
// program's own vocabulary.
#pragma once

#include <cstdint>
#include <string_view>

namespace tallyho::patterns {

// From the surest variable to the surest constant.
enum class Kind : uint8_t {
  variable,  // A number, id, address, path or date.
  value,     // In quotes, the name of a file, or a qualified name such as java.util.List.
  plain,
  constant,  // In capitals, as levels, states and methods are.
  outcome,   // A participle such as `failed`, or the name of an exception.
  key,       // Before an equals sign.
};

// Of a word without a wildcard, and the punctuation on its two sides.
Kind kind_of(std::string_view before, std::string_view word, std::string_view after);

bool is_day_or_month(std::string_view word);
// Of size or time. A time zone counts as one.
bool is_unit(std::string_view word);
bool is_hexadecimal(std::string_view word);

constexpr bool is_capital(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_small_letter(char byte) { return byte >= 'a' && byte <= 'z'; }

}  // namespace tallyho::patterns
