#include "output/unit_text.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "values/unit_table.hpp"

namespace tallyho::output {
namespace {

Decimal one(std::string_view symbol) { return find_unit(symbol)->of(kDecimalOne).value; }

Decimal rounded_to(Decimal step, Decimal value) { return (value + step / 2) / step * step; }

Decimal to_four_digits(Decimal value) {
  Decimal step = 1;
  while (value / step >= 10'000) step *= 10;
  return rounded_to(step, value);
}

// The value as a multiple of a unit that is a power of ten.
std::string in_unit(Decimal value, std::string_view symbol) {
  const Decimal unit = one(symbol);
  const Decimal amount = unit < kDecimalOne ? value * (kDecimalOne / unit) : value / (unit / kDecimalOne);
  std::array<char, kLongestDecimal> digits;
  return concat(std::string_view(digits.data(), write_decimal(digits.data(), amount)), symbol);
}

// The symbols descend.
std::string in_largest_unit(Decimal value, std::initializer_list<std::string_view> symbols) {
  for (const std::string_view symbol : symbols) {
    if (value >= one(symbol)) return in_unit(value, symbol);
  }
  return in_unit(value, *std::rbegin(symbols));
}

}  // namespace

std::string duration_in_units(Decimal seconds) {
  if (seconds == 0) return "0s";
  if (const Decimal brief = to_four_digits(seconds); brief < one("m")) {
    return in_largest_unit(brief, {"s", "ms", "µs", "ns"});
  }
  Decimal left =
      rounded_to(seconds < one("h") ? one("s") / 10 : one(seconds < one("d") ? "s" : "m"), seconds);
  std::string text;
  for (const std::string_view symbol : {"d", "h", "m"}) {
    if (left >= one(symbol)) text += concat(static_cast<uint64_t>(left / one(symbol)), symbol);
    left %= one(symbol);
  }
  return left == 0 ? text : text + in_unit(left, "s");
}

std::string size_in_units(Decimal bytes) {
  return in_largest_unit(to_four_digits(bytes), {"PB", "TB", "GB", "MB", "kB", "B"});
}

std::string rate_in_percent(Decimal rate) {
  const Decimal from_end = std::min(rate, kDecimalOne - rate);
  Decimal step = kDecimalOne / 1000;
  while (from_end < 10 * step && from_end % step != 0) step /= 10;
  const Decimal percent = 100 * rounded_to(step, rate);
  std::array<char, kLongestDecimal> digits;
  return concat(std::string_view(digits.data(), write_decimal(digits.data(), percent)),
                percent % kDecimalOne == 0 ? ".0%" : "%");
}

}  // namespace tallyho::output
