// Small pieces of text that messages, help and completions share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tallyho::cli {

// Throws an Error of the kind `usage`.
[[noreturn]] void refuse(const std::string& message);

std::string in_quotes(std::string_view text);

// "a, b or c"
std::string one_of(const std::vector<std::string_view>& words);

// What stands between single spaces.
std::vector<std::string_view> words_of(std::string_view text);

// The text with a backslash in front of each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special);

}  // namespace tallyho::cli
