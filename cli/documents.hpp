// What the command can say about itself.
#pragma once

#include <string>

namespace tallyho::cli {

std::string version();
std::string short_help();
std::string long_help();
std::string man_page();

std::string bash_completion();
std::string zsh_completion();
std::string fish_completion();

std::string python_stub();

}  // namespace tallyho::cli
