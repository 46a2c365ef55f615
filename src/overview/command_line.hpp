// Spells queries as commands for a shell. They hold no control character, so they are safe to show.
#pragma once

#include <string>
#include <string_view>

#include "tallyho/query.hpp"

namespace tallyho::overviews {

std::string shell_word(std::string_view text);

// "tallyho" and the options of a topic's query. `every` is its step, if it has one.
std::string command_for(const Query& query, std::string_view every = "");

}  // namespace tallyho::overviews
