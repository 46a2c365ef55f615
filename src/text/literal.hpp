#pragma once

#include <cstddef>
#include <string_view>

namespace tallyho::text {

// As padded.find(literal, from), for a literal that is not empty.
size_t find_literal(std::string_view padded, std::string_view literal, size_t from);

}  // namespace tallyho::text
