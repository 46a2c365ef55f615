// What the first rows of a table tell about how its values are spelt. They start at `header_end`.
#pragma once

#include <cstddef>
#include <span>

#include "formats/csv_head.hpp"

namespace tallyho::formats {

// A spreadsheet saves a date that has lost its format as a number of days, which passes for a Unix time.
bool holds_day_numbers(const TableHead& table, size_t header_end, size_t place);

// The one that the numbers in the wanted columns agree on. Where none tells, the one that goes with the
// separator. Otherwise 0.
char decimal_mark_of(const TableHead& table, size_t header_end, std::span<const WantedCell> wanted);

// The one that the dates in the wanted columns agree on.
DateOrder date_order_of(const TableHead& table, size_t header_end, std::span<const WantedCell> wanted);

}  // namespace tallyho::formats
