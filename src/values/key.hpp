// A key of several fields is one string, whose byte order is the order of its fields.
//
// The last field stands as it is. Every other ends with 00, and within it 00 is written 01 01 and 01 is
// written 01 02. A group (--per, --every) is the first field. Saved results hold these bytes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "memory/arena.hpp"

namespace tallyho {

// Joins padded fields.
std::string_view join_key(std::span<const std::string_view> fields, Arena& arena);

// Makes `keys` of the first padded `values`, with a padded prefix before each. It stops once they have more
// than `most_bytes`, and returns how many it made.
size_t prefix_keys(std::string_view prefix, std::span<const std::string_view> values, std::string_view* keys,
                   Arena& arena, size_t most_bytes = SIZE_MAX);

// The inverse of join_key(), for as many fields as `fields` holds.
void split_key(std::string_view key, std::span<std::string_view> fields, Arena& arena);

// The first of a key's several fields, as encoded and with its end mark.
inline std::string_view first_key_field(std::string_view key) { return key.substr(0, key.find('\0') + 1); }

// A time as a key field: seconds since the epoch plus 2^41, high digit first, in six digits of 7 bits with
// the eighth bit set.
constexpr size_t kTimeFieldSize = 6;
std::string_view time_field(int64_t seconds, Arena& arena);
int64_t time_of_field(std::string_view field);

// A place in a list, from 0, as a key field: a byte FF for each 250, and then the rest plus 2.
std::string_view place_field(size_t place, Arena& arena);
size_t place_of_field(std::string_view field);

}  // namespace tallyho
