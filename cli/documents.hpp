// What the command can say about itself.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tallyho::cli {

std::string version();
std::string short_help();
std::string long_help();
std::string man_page();

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

// "a, b or c"
std::string one_of(const std::vector<std::string_view>& words);

// The text with `escape` in front of each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special, std::string_view escape);

}  // namespace tallyho::cli
