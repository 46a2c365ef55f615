#include "values/unit_table.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"

namespace tallyho {
namespace {

constexpr Unit currency(std::string_view symbols) { return {symbols, symbols.substr(0, symbols.find(' '))}; }

// clang-format off
constexpr auto kUnitTable = std::to_array<Unit>({
    {"ns nsec nsecs nanos nanosecond nanoseconds", kDuration, 1, 9},
    {"us \u00B5s \u03BCs usec usecs micros microsecond microseconds", kDuration, 1, 6},
    {"ms msec msecs millis millisecond milliseconds", kDuration, 1, 3},
    {"s sec secs second seconds", kDuration},
    {"m", kPerhapsDuration, 60},
    {"min mins minute minutes", kDuration, 60},
    {"h hr hrs hour hours", kDuration, 3'600},
    {"d day days", kDuration, 86'400},
    {"w week weeks", kDuration, 604'800},

    // Kb and Mb are left out, since they may be bits.
    {"B byte bytes Byte Bytes", kSize},
    {"kB KB kb", kSize, kPowersOfTen[3]},
    {"MB mb", kSize, kPowersOfTen[6]},
    {"GB gb", kSize, kPowersOfTen[9]},
    {"TB tb", kSize, kPowersOfTen[12]},
    {"PB pb", kSize, kPowersOfTen[15]},
    {"KiB kiB Ki", kSize, uint64_t{1} << 10},
    {"MiB Mi", kSize, uint64_t{1} << 20},
    {"GiB Gi", kSize, uint64_t{1} << 30},
    {"TiB Ti", kSize, uint64_t{1} << 40},
    {"PiB Pi", kSize, uint64_t{1} << 50},
    {"k K M G T", kUnclear},

    {"%", kPercentage},

    // A sign that several countries use is not taken for any one of their codes.
    currency("$"), currency("¥ ￥"), currency("kr"), currency("€ EUR"), currency("£ GBP"), currency("₹ INR"),
    currency("₩ KRW"), currency("₽ RUB"), currency("₺ TRY"), currency("₴ UAH"), currency("₪ ILS"),
    currency("₫ VND"), currency("₦ NGN"), currency("฿ THB"), currency("USD US$"), currency("CAD CA$ C$"),
    currency("AUD AU$ A$"), currency("NZD NZ$"), currency("HKD HK$"), currency("SGD S$"), currency("MXN MX$"),
    currency("BRL R$"), currency("PLN zł"), currency("CZK Kč"), currency("JPY 円"), currency("CNY RMB"),
    currency("CHF"), currency("SEK"), currency("NOK"), currency("DKK"), currency("HUF"), currency("RON"),
    currency("ZAR"), currency("AED"), currency("SAR"), currency("IDR"), currency("MYR"), currency("TWD"),
});
// clang-format on

struct UnitSymbol {
  std::string_view text;
  const Unit* unit = nullptr;
};

constexpr size_t kUnitSymbolCount = [] {
  size_t count = 0;
  for (const Unit& unit : kUnitTable) count += 1 + static_cast<size_t>(std::ranges::count(unit.symbols, ' '));
  return count;
}();

constexpr auto kSortedUnitSymbols = [] {
  std::array<UnitSymbol, kUnitSymbolCount> sorted;
  size_t count = 0;
  for (const Unit& unit : kUnitTable) {
    for (size_t at = 0; at < unit.symbols.size(); at += sorted[count++].text.size() + 1) {
      sorted[count] = {unit.symbols.substr(at, unit.symbols.find(' ', at) - at), &unit};
    }
  }
  std::ranges::sort(sorted, {}, &UnitSymbol::text);
  return sorted;
}();

}  // namespace

bool is_currency(QuantityKind kind) {
  return kind != kPlain && kind != kDuration && kind != kSize && kind != kPercentage &&
         kind != kPerhapsDuration && kind != kUnclear && kind != kTime;
}

std::string a_value_of(QuantityKind kind) {
  if (kind == kPlain) return "a plain number";
  if (kind == kSize) return "a size";
  if (kind == kTime) return "a time";
  if (kind == kPercentage) return "a percentage";
  return is_currency(kind) ? concat("an amount in ", kind) : "a duration";
}

Number Unit::of(Decimal amount) const {
  Decimal size = 0;
  if (__builtin_mul_overflow(amount < 0 ? -amount : amount, multiplier, &size) || size >= kDecimalLimit) {
    return {kNoDecimal, Number::Status::too_large};
  }
  if (places != 0) {
    const Decimal divisor = kPowersOfTen[places];
    const Decimal quotient = size / divisor;
    size = quotient + (2 * (size - quotient * divisor) + quotient % 2 > divisor ? 1 : 0);
  }
  return {amount < 0 ? -size : size, Number::Status::number};
}

const Unit* find_unit(std::string_view symbol) {
  const auto* const found = std::ranges::lower_bound(kSortedUnitSymbols, symbol, {}, &UnitSymbol::text);
  return found != kSortedUnitSymbols.end() && found->text == symbol ? found->unit : nullptr;
}

}  // namespace tallyho
