// Lists the paths that a line of JSON has, for --fields and for suggestions.
#pragma once

#include <string_view>

#include "formats/name_list.hpp"

namespace tallyho::formats {

// Adds the new paths of a valid, padded line: those of values other than objects, with [] for
// the elements of a nested array. Then adds the names that follow from its URL, if it has one.
void add_json_names(std::string_view line, NameList& names);

}  // namespace tallyho::formats
