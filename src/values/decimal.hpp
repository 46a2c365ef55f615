// Exact decimal numbers in fixed point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tallyho {

// A number times 10^18. Its magnitude is below 10^20, so that it fits with a bit to spare.
using Decimal = __int128_t;

constexpr Decimal kDecimalOne = 1'000'000'000'000'000'000;
constexpr Decimal kDecimalLimit = kDecimalOne * kDecimalOne * 100;
// No value: lower than any number.
constexpr Decimal kNoDecimal = -kDecimalLimit;

}  // namespace tallyho
