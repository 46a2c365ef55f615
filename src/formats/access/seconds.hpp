// Turns the times that proxies log into `request_time`: a plain, exact number of seconds.
//
// A time that is "-" or negative stands for a step that never happened, and gives an empty value. Text that
// is no number stays as it is, so that a measure reports it.
#pragma once

#include <span>
#include <string_view>

#include "memory/arena.hpp"

namespace tallyho::formats {

// Of padded values such as "120", "+120" and "120ms".
void milliseconds_to_seconds(std::span<std::string_view> values, Arena& scratch);

// Of padded values such as "0.001 0.12 0.000".
void add_up_seconds(std::span<std::string_view> values, Arena& scratch);

}  // namespace tallyho::formats
