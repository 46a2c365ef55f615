// Field names: those that hold a time, and the one that a user may have meant.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/layout.hpp"

namespace tallyho::formats {

// Where a format has no time field of its own, in order of preference.
inline constexpr std::array<std::string_view, 5> kTimeNames{"time", "timestamp", "@timestamp", "ts", "t"};

// The end of a message about a name that is not known: "; did you mean 'status'?", or where none is near
// "; the fields are a, b, c". Empty if there are no names, or it is one of them.
std::string suggestion(std::string_view name, std::span<const std::string> known);

// Whether it is worth looking for more names: to list them all, or to suggest one for a field not yet met.
bool wants_more_names(const Request& request, std::span<const std::string> known);

// Whether the names differ at most in case and outer spaces.
bool same_name(std::string_view a, std::string_view b);

// The index of the name that is equal, or failing that of the first that is the same in this way.
std::optional<size_t> find_name(std::string_view name, std::span<const std::string> known);

}  // namespace tallyho::formats
