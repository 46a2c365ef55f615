// Reads the text of a field as a number that may have a unit:
//
//   900µs  830.5 ms  1m30s  PT1M30S     durations, in seconds
//   2MB  1.5 KiB                        sizes, in bytes
//   6.5%                                6.5
//   $1,200.00  -$5  1.200,50 €          money
//   (100.25)  ($100.25)                 an accountant's negative numbers
#pragma once

#include <string_view>

#include "values/number.hpp"
#include "values/unit_table.hpp"

namespace tallyho {

struct Quantity {
  Number number;
  QuantityKind kind = kPlain;
  const Unit* unit = nullptr;  // If the text is one number and one unit.
};

// `decimal_mark` is as read_number() takes it. The text need not be padded.
Quantity read_quantity(std::string_view text, char decimal_mark);

// The text without its unit, sign or brackets, if it is one number that has a unit or brackets. Else all of
// it.
std::string_view amount_in(std::string_view text);

}  // namespace tallyho
