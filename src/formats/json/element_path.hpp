// Paths with [] in them, which stands for each element of an array.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/layout.hpp"

namespace tallyho::formats {

// "a.b[].c[]" has the steps "a.b", "c" and "". Each but the last leads to an array, from the record or from
// an element of the array before. An empty step leads to that record or element itself.
std::vector<std::string_view> element_steps(std::string_view path);

// How many arrays the path goes through.
inline size_t element_depth(std::string_view path) {
  return path.contains("[]") ? element_steps(path).size() - 1 : 0;
}

// Whether each array that `path` goes through is one that `deeper` goes through too.
bool pairs_up_with(std::string_view path, std::string_view deeper);

// The name of the field that goes through the most arrays; empty if none goes through one.
std::string_view deepest_path(std::span<const FieldRef> fields);

// Fails unless every field pairs up with that one.
void check_arrays(std::span<const FieldRef> fields);

// The path of the first array, if all the fields go through it.
std::optional<std::string_view> common_array(std::span<const FieldRef> fields);

}  // namespace tallyho::formats
