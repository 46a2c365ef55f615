#include "overview/value_range.hpp"

#include "values/time_buckets.hpp"

namespace tallyho::overviews {

void ValueRange::add(std::string_view padded, uint64_t count) {
  count_ += count;
  if (topic_.times) {
    if (!times_) times_ = std::make_unique<TimeReader>(*topic_.times);
    if (const std::optional<Instant> time = times_->read(padded)) {
      widen(kTime, time->seconds * kDecimalOne + Decimal{time->nanoseconds} * kPowersOfTen[9], "", count);
    }
    return;
  }
  const Quantity quantity = read_quantity(padded, topic_.decimal_mark);
  if (quantity.number.status != Number::Status::number) return;
  widen(quantity.kind == kPerhapsDuration ? kDuration : quantity.kind, quantity.number.value, padded, count);
}

void ValueRange::widen(QuantityKind kind, Decimal value, std::string_view text, uint64_t count) {
  Range& range = ranges_[kind];
  const std::pair end(value, text);
  if (range.count == 0 || end < std::pair<Decimal, std::string_view>(range.least)) range.least = End(end);
  if (range.count == 0 || end > std::pair<Decimal, std::string_view>(range.greatest)) {
    range.greatest = End(end);
  }
  range.count += count;
}

std::vector<Overview::Fact> ValueRange::facts() const {
  for (const auto& [kind, range] : ranges_) {
    if (2 * range.count <= count_) continue;
    const auto text = [&](const End& end) {
      return kind == kTime ? format_exact_time(end.first) : end.second;
    };
    return {{"min", text(range.least)}, {"max", text(range.greatest)}};
  }
  return {};
}

}  // namespace tallyho::overviews
