// Writes integers eight digits at a time. to_chars() branches on their length, which a column cannot predict.
#pragma once

#include <bit>
#include <cstdint>

#include "base/bytes.hpp"
#include "values/digits.hpp"

namespace tallyho::arrow {

constexpr size_t kLongestInteger = 20;  // With a sign, one has at most 19 digits.

// A byte for each digit of a number below 10^8, the first in the lowest. Each step halves all parts at once.
inline uint64_t spread_digits(uint64_t number) {
  const uint64_t fours = number / 10'000 | number % 10'000 << 32;
  const uint64_t hundreds = fours * 10'486 >> 20 & 0x0000'007F'0000'007F;
  const uint64_t pairs = hundreds | (fours - hundreds * 100) << 16;
  const uint64_t tens = pairs * 103 >> 10 & 0x000F'000F'000F'000F;
  return tens | (pairs - tens * 10) << 8;
}

constexpr uint64_t kNineDigits = kPowersOfTen[8];

char* write_long_integer(char* to, uint64_t number);

// Returns the end. `to` must be padded.
[[gnu::always_inline]] inline char* write_integer(char* to, uint64_t number) {
  if (number >= kNineDigits) return write_long_integer(to, number);
  const uint64_t digits = spread_digits(number);
  const int zeros = std::countr_zero(digits | uint64_t{1} << 56) / 8;
  store(to, (digits | in_each_byte('0')) >> 8 * zeros);
  return to + 8 - zeros;
}

}  // namespace tallyho::arrow
