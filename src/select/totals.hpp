#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tallyho::select {

// What some inputs held besides keys. Saved results keep it, so that a merge reports what one run would.
struct Totals {
  uint64_t records = 0;
  uint64_t skipped = 0;
  uint64_t passed_over = 0;
  uint64_t counted = 0;  // The sum of all keys' counts, without the baseline.
  uint64_t fields_seen = 0;

  std::string first_problem;       // "FILE:LINE: reason"
  std::vector<std::string> notes;  // The first few.
  std::vector<std::string> names;  // Of some fields that the inputs have, for suggestions.

  // Adds those of a later input.
  void add(const Totals& later);
};

}  // namespace tallyho::select
