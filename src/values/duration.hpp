// Durations of several parts:
//
//   1h2m3.5s  1 min 30 sec              Go, and people
//   PT1M30S  P2DT3H                     ISO 8601, as Java writes it, without months and years
//   0:01:30.500000  2 days, 0:00:01     Python
//   00:01:30                            perhaps a duration
#pragma once

#include <optional>
#include <string_view>

#include "values/quantity.hpp"

namespace tallyho {

// Nothing if the text is none of these.
std::optional<Quantity> read_duration(std::string_view text);

}  // namespace tallyho
