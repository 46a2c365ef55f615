// The inverse of the Burrows-Wheeler transform, which sorts the rotations of a text and keeps their last
// column.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace tallyho::input {

using ByteCounts = std::array<uint32_t, 256>;

constexpr size_t kLongestColumn = 900'000;

// An entry of the column is a byte, and above it how many equal ones come `earlier`. Most runs are short and
// of a length that cannot be predicted, so it writes eight entries at a time. The column must be padded.
inline void write_column_run(uint32_t* entries, uint8_t byte, uint32_t earlier, size_t count) {
  constexpr uint32_t kAtOnce = 8;
  const uint32_t* const end = entries + count;
  uint32_t entry = earlier << 8 | byte;
  do {
    for (uint32_t i = 0; i < kAtOnce; ++i) entries[i] = entry + (i << 8);
    entries += kAtOnce;
    entry += kAtOnce << 8;
  } while (entries < end);
}

// The text, which takes the place of the column. `origin` is the row that was not rotated, and `scratch` has
// a byte for each entry.
std::span<char> invert_burrows_wheeler(std::span<uint32_t> column, const ByteCounts& counts, uint32_t origin,
                                       char* scratch);

}  // namespace tallyho::input
