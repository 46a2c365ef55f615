#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tallyho::formats {

// Adds the new paths of a sound, padded line: those of values other than objects, and within a nested array
// only those of its first element.
void add_json_names(std::string_view line, std::vector<std::string>& names);

}  // namespace tallyho::formats
