// Durations, sizes and rates for people. A filter takes the first two back as limits.
#pragma once

#include <string>

#include "values/decimal.hpp"

namespace tallyho::output {

// "830.5ms", "1m2.8s", "3d4h5m". None of these functions takes a negative number.
std::string duration_in_units(Decimal seconds);
// "10B", "2.002MB".
std::string size_in_units(Decimal bytes);
// "25.0%". Near either end it has more places, so that it never rounds to one: "0.042%", "99.96%".
std::string rate_in_percent(Decimal rate);

}  // namespace tallyho::output
