// Keeps colour codes out of the named fields of a log.
#pragma once

#include <memory>

#include "formats/layout.hpp"

namespace tallyho::formats {

// Fields by number keep their codes, as in awk.
std::unique_ptr<Layout> without_colours(std::unique_ptr<Layout> layout, const Request& request);

}  // namespace tallyho::formats
