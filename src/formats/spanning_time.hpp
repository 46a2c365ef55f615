// Reads a time that spans several numbered fields, such as a date and a time of day.
#pragma once

#include <memory>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// Widens the field of the request that `reads_on`, if it has one and the layout's numbers are awk's.
std::unique_ptr<Layout> with_spanning_time(std::unique_ptr<Layout> layout, const Request& request,
                                           const Head& head);

}  // namespace tallyho::formats
