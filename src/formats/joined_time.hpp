// A time whose date and clock are two fields.
#pragma once

#include <memory>

#include "formats/layout.hpp"

namespace tallyho::formats {

// `layout` has the date in one column and the clock in a later one. The result has both in the first, with a
// space between them, and lacks the other.
std::unique_ptr<Layout> join_date_and_clock(std::unique_ptr<Layout> layout, size_t date, size_t clock);

}  // namespace tallyho::formats
