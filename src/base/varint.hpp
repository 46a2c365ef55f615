// Unsigned numbers in groups of 7 bits, low group first; the high bit of a byte says that another follows.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tallyho {

constexpr size_t kLongestVarint = 10;

inline size_t varint_size(uint64_t number) { return number < 0x80 ? 1 : 1 + varint_size(number >> 7); }

inline char* write_varint(char* to, uint64_t number) {
  for (; number >= 0x80; number >>= 7) *to++ = static_cast<char>(number | 0x80);
  *to++ = static_cast<char>(number);
  return to;
}

// Reads at most kLongestVarint bytes, whatever they hold.
inline uint64_t read_varint(const char*& from) {
  uint64_t byte = static_cast<uint8_t>(*from++);
  if (byte < 0x80) [[likely]] {
    return byte;
  }
  uint64_t number = byte & 0x7F;
  for (unsigned shift = 7; byte >= 0x80 && shift < 64; shift += 7) {
    byte = static_cast<uint8_t>(*from++);
    number |= (byte & 0x7F) << shift;
  }
  return number;
}

}  // namespace tallyho
