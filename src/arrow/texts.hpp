#pragma once

#include <string_view>

#include "arrow/array.hpp"
#include "memory/arena.hpp"

namespace tallyho::arrow {

// Gives the padded text of the value at each position, and spends the positions. A null is empty, and a list
// or a struct is JSON. Strings stay where they are, but for those that end too near to the end of their
// buffer.
void read_texts(const Array& array, Positions positions, std::string_view* texts, Arena& scratch);

}  // namespace tallyho::arrow
