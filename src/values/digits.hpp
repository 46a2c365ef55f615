// Eight characters of text in one word, the first in its lowest byte.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace tallyho {

static_assert(std::endian::native == std::endian::little);

inline constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, 20> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

constexpr uint64_t in_each_byte(uint8_t byte) { return byte * 0x0101'0101'0101'0101U; }

// Turns each digit into its value, and any other character into a byte above 9.
constexpr uint64_t digit_values(uint64_t characters) { return characters ^ in_each_byte('0'); }

// The top bit of each byte above 9. A byte that follows one above 127 may be marked too.
constexpr uint64_t non_digits(uint64_t values) {
  return (values | (values + in_each_byte(0x80 - 10))) & in_each_byte(0x80);
}

// The number that eight digit values spell.
constexpr uint64_t eight_digits(uint64_t values) {
  values = (values * (10 << 8 | 1) >> 8) & 0x00FF'00FF'00FF'00FF;
  values = (values * (100 << 16 | 1) >> 16) & 0x0000'FFFF'0000'FFFF;
  return values * (uint64_t{10'000} << 32 | 1) >> 32;
}

}  // namespace tallyho
