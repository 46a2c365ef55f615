#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "memory/budget.hpp"

namespace tallyho::select {

struct Problem {
  uint64_t line = 0;  // Within the chunk, from 0.
  std::string reason;
};

// What a Seam needs of a chunk. Words are joined by one space.
struct Edges {
  std::string head;  // The first N-1 words, or all if there are fewer.
  std::string tail;  // The last N-1 words, if the head is not all of them.
  Charge charge;
};

// In a mask of fields, this bit says that some record parsed. Fields past the 63rd have no other.
constexpr uint64_t kRecordSeen = uint64_t{1} << 63;
constexpr uint64_t field_bit(size_t index) { return index < 63 ? uint64_t{1} << index : kRecordSeen; }

// What a chunk held besides keys. Summed over an input, it does not depend on where the chunks were cut.
struct ChunkReport {
  uint64_t lines = 0;              // Line breaks.
  uint64_t records = 0;            // With those that were skipped or filtered out.
  uint64_t skipped = 0;            // Records that did not parse, or had no readable time.
  uint64_t passed_over = 0;        // Values that are not numbers.
  std::optional<Problem> problem;  // The first of either kind.
  std::optional<Problem> fatal;    // Ends the run. The counts and the keys are then incomplete.
  uint64_t fields_seen = 0;        // In this chunk or an earlier one of its input, whatever the filters say.
  Edges edges;                     // Empty unless n-grams cross lines.
};

}  // namespace tallyho::select
