// The table of the units that a value may carry.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "values/number.hpp"

namespace tallyho {

// What a value measures, named by the unit that it is read in. Each currency is a kind of its own. Saved
// results hold these names.
using QuantityKind = std::string_view;

inline constexpr QuantityKind kPlain;
inline constexpr QuantityKind kDuration = "s";
inline constexpr QuantityKind kSize = "B";
inline constexpr QuantityKind kPercentage = "%";
inline constexpr QuantityKind kTime = "time";  // In seconds since the epoch.
// 5m and 00:01:30 are durations among other durations. Alone they may be metres, millicores or times of day.
inline constexpr QuantityKind kPerhapsDuration = "s?";
// 10K may be 10,000 or 10,240, so it is never read.
inline constexpr QuantityKind kUnclear = "?";
// A share from 0 to 1. No field holds it: it is the unit of a result.
inline constexpr QuantityKind kRate = "rate";

bool is_currency(QuantityKind kind);
// For a message: "a duration".
std::string a_value_of(QuantityKind kind);

// One of it is multiplier / 10^places of its kind's own unit.
struct Unit {
  std::string_view symbols;  // With a space between them.
  QuantityKind kind;
  uint64_t multiplier = 1;
  uint8_t places = 0;

  // The amount in the kind's own unit, rounded half to even.
  Number of(Decimal amount) const;
};

// Null if there is none.
const Unit* find_unit(std::string_view symbol);

}  // namespace tallyho
