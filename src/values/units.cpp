#include "tallyho/units.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.hpp"
#include "os/machine.hpp"
#include "values/local_zone.hpp"
#include "values/number.hpp"
#include "values/scanner.hpp"
#include "values/time_buckets.hpp"

namespace tallyho {
namespace {

// Takes a number without a sign or an exponent.
std::optional<Decimal> scan_amount(Scanner& text) {
  const char* const begin = text.rest().data();
  text.skip_all("0123456789.");
  const std::optional<Decimal> amount = parse_decimal({begin, text.rest().data()});
  text.skip_all(" ");
  return amount;
}

// Rounded down. With a unit below 2^60 it cannot overflow.
Decimal times_unit(Decimal amount, uint64_t unit) {
  return amount / kDecimalOne * unit + amount % kDecimalOne * unit / kDecimalOne;
}

uint64_t seconds_in(std::string_view unit) {
  // Capital M is left out, since it would often mean months.
  constexpr uint64_t kMonth = std::chrono::seconds(std::chrono::months(1)).count();
  constexpr auto kUnits = std::to_array<std::pair<std::string_view, uint64_t>>({{"s", 1},
                                                                                {"sec", 1},
                                                                                {"m", 60},
                                                                                {"min", 60},
                                                                                {"h", 3600},
                                                                                {"d", kSecondsInDay},
                                                                                {"w", 7 * kSecondsInDay},
                                                                                {"mo", kMonth},
                                                                                {"y", 12 * kMonth}});
  const auto* const found = std::ranges::find(kUnits, unit, &std::pair<std::string_view, uint64_t>::first);
  return found == kUnits.end() ? 0 : found->second;
}

uint64_t bytes_in(std::string_view unit) {
  if (unit.empty() || equal_ignoring_case(unit, "b")) return 1;
  const size_t power = std::string_view("kmgt").find(ascii_lower(unit[0]));
  const std::string_view rest = unit.substr(1);
  const bool known = rest.empty() || equal_ignoring_case(rest, "b") || equal_ignoring_case(rest, "ib");
  return known && power != std::string_view::npos ? uint64_t{1024} << 10 * power : 0;
}

}  // namespace

std::chrono::seconds parse_span(std::string_view text) {
  constexpr int64_t kLongestSpan = 36'525 * kSecondsInDay;
  Decimal seconds = 0;
  bool has_months = false;
  Scanner parts(text);
  do {
    const std::optional<Decimal> amount = scan_amount(parts);
    const uint64_t unit = seconds_in(parts.letters());
    if (!amount || unit == 0) {
      fail_usage(quote(text), " is not a span: expected one like 30s, 30m, 2h, 7d, 1w, 3mo or 1y");
    }
    if (*amount % kDecimalOne * unit % kDecimalOne != 0) {
      fail_usage("the span ", quote(text), " is not a whole number of seconds");
    }
    has_months = has_months || whole_months(std::chrono::seconds(unit));
    seconds += times_unit(*amount, unit);
  } while (!parts.done());
  if (seconds < 1 || seconds > kLongestSpan) {
    fail_usage("the span ", quote(text), " is out of range: expected 1s to 100 years");
  }
  const std::chrono::seconds span(static_cast<int64_t>(seconds));
  if (has_months && !whole_months(span)) {
    fail_usage("the span ", quote(text), " is not a whole number of months");
  }
  return span;
}

size_t parse_size(std::string_view text) {
  Scanner parts(text);
  const std::optional<Decimal> amount = scan_amount(parts);
  const bool share = parts.skip("%");
  const uint64_t unit = share ? os::usable_memory() : bytes_in(parts.letters());
  if (!amount || unit == 0 || !parts.done()) {
    fail_usage(quote(text), " is not a size: expected one like 1M, 512MiB, 2G or 25%");
  }
  const Decimal bytes = times_unit(share ? *amount / 100 : *amount, unit);
  if (bytes < 1 || bytes > Decimal{1} << 60 || (share && *amount > 100 * kDecimalOne)) {
    fail_usage("the size ", quote(text), " is out of range: expected one like 1M or 2G, or up to 100%");
  }
  return static_cast<size_t>(bytes);
}

}  // namespace tallyho
