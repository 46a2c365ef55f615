// Durations and sizes for people, to about four digits. A filter takes them back as limits.
#pragma once

#include <string>

#include "values/decimal.hpp"

namespace tallyho::output {

// "830.5ms", "1m2.8s", "3d4h5m". Neither function takes a negative number.
std::string duration_in_units(Decimal seconds);
// "10B", "2.002MB".
std::string size_in_units(Decimal bytes);

}  // namespace tallyho::output
