// Finds a field among nested columns. Names are those of JSON: a.b is a member, a.0 an element, and a[] each.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arrow/array.hpp"

namespace tallyho::arrow {

struct PathStep {
  enum class Kind : uint8_t { member, element, each };

  Kind kind = Kind::member;
  size_t index = 0;

  bool operator==(const PathStep&) const = default;
};

using Path = std::vector<PathStep>;

// Throws if two columns have the name.
std::optional<Path> find_path(const Type& table, std::string_view name);
const Type& type_at(const Type& table, const Path& path);

// The names of all columns, and then of what they hold.
std::vector<std::string> list_paths(const Type& table);

// Where the name of a column or member could end in a path, from the last place to the first.
std::vector<size_t> name_ends(std::string_view path);

// Takes positions along steps of which none is `each`, and returns the array that they are then in.
Array follow(Array array, std::span<const PathStep> steps, Positions positions);

}  // namespace tallyho::arrow
