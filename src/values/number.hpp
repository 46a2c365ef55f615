// Reads the text of a field as a Decimal: exact to 18 places, and rounded half to even beyond them.
//
// Besides 12, -1.5 and 1e-3 it reads what servers and spreadsheets write:
//
//   0.001, 0.002 : -    nginx's list for an upstream variable, which is the sum of its parts
//   1,234.50  1.234,50  1 234  1'234    digits in groups, and outer spaces
//   1234,5              a decimal comma
//
// One mark before exactly three digits could be either kind, so the separator of the file's cells decides:
//
//   separator     1,234       1.234
//   , or none     1234        1.234
//   tab or |      ambiguous   1.234
//   ;             1.234       ambiguous
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/decimal.hpp"

namespace tallyho {

struct Number {
  enum class Status : uint8_t {
    number,
    missing,  // Empty or "-".
    not_a_number,
    ambiguous,  // Its mark may be a decimal point or may group thousands.
    too_large,  // 10^20 or more.
  };

  Decimal value = kNoDecimal;  // kNoDecimal unless the status is `number`.
  Status status = Status::missing;
};

// As read_number(), without its shortcut. The text need not be padded.
Number read_spelt_number(std::string_view text, char separator);

// `separator` is that of the CSV or TSV file that the text is from, else 0.
inline Number read_number(std::string_view padded, char separator) {
  return read_spelt_number(padded, separator);
}

// For the command line: digits with an optional sign, point and exponent, below 10^20, and nothing else.
std::optional<Decimal> parse_decimal(std::string_view text);

}  // namespace tallyho
