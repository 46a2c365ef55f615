// Exact decimal numbers in fixed point.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tallyho {

// A number times 10^18. Its magnitude is below 10^20, so that it fits with a bit to spare.
using Decimal = __int128_t;

constexpr Decimal kDecimalOne = 1'000'000'000'000'000'000;
constexpr Decimal kDecimalLimit = kDecimalOne * kDecimalOne * 100;
// No value: lower than any number.
constexpr Decimal kNoDecimal = -kDecimalLimit;

// Writes any Decimal with no exponent and no trailing zeros, and returns the end. `to` needs room for
// kLongestDecimal bytes.
constexpr size_t kLongestDecimal = 41;
char* write_decimal(char* to, Decimal number);

// A canonical, prefix-free encoding whose byte order is numeric order. Saved results hold these bytes.
//
// A number of 0 or more is a byte 80 + N, its whole part in the fewest bytes N (0 to 9, high byte first),
// and its fraction. The fraction is cut into pairs of digits, without the trailing pairs that are 00; a
// pair P is the byte 2P + 1, or 2P + 2 where more follow. No fraction is the byte 00. A negative number is
// its magnitude with every bit inverted. So the first byte lies in 76 to 89 (all in hexadecimal):
//
//   0 = 80 00     404 = 82 01 94 00     1.5 = 81 01 65     0.001 = 80 02 15     -1.5 = 7E FE 9A
//
// `to` needs room for kLongestOrdered bytes. read_ordered() ignores the bytes that follow a number.
constexpr size_t kLongestOrdered = 19;
char* write_ordered(char* to, Decimal number);
Decimal read_ordered(std::string_view bytes);
// How many of the bytes are the number that write_ordered() put at their start.
size_t ordered_size(std::string_view bytes);

}  // namespace tallyho
