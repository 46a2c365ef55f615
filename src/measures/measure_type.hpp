// The table of measures. Whatever treats one measure differently from another reads it from here.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tallyho/query.hpp"
#include "values/decimal.hpp"

namespace tallyho {

// How two wide unsigned numbers of a state become one. Each has the value of its size in words.
enum class Combine : uint8_t { count = 1, larger = 2, sum = 3 };

// A measure's part of a state: up to four words, all zeros for no values. Saved results hold them.
struct Accumulator {
  std::span<const Combine> numbers;
  // Sets the words to those of one value, or of none for kNoDecimal.
  void (*record)(Decimal value, uint64_t* words);
  // kNoDecimal where there were no values, and kDecimalLimit where it is too large. The words are unaligned.
  Decimal (*result)(const char* words);
};

extern const Accumulator kSumAccumulator;
extern const Accumulator kMeanAccumulator;
extern const Accumulator kMinAccumulator;
extern const Accumulator kMaxAccumulator;
extern const Accumulator kCountAccumulator;

// A holistic measure needs all the values of a key at once. Its accumulator holds only what they reduce to.
enum class Reduction : uint8_t { none, percentile, distinct };

struct MeasureType {
  Measure::Kind kind;
  uint8_t saved_id;         // It never changes, and is never used again.
  std::string_view prefix;  // Of its column's name.
  const Accumulator& accumulator;
  Reduction reduction = Reduction::none;
  bool takes_times = false;  // As well as numbers.
  bool takes_test = false;   // In place of a field. Its values are 1 for a record that passes, and else 0.

  bool is_holistic() const { return reduction != Reduction::none; }
  bool reads_numbers() const { return reduction != Reduction::distinct; }
};

std::span<const MeasureType> measure_types();
const MeasureType& type_of(Measure::Kind kind);

}  // namespace tallyho
