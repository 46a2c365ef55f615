#include "aggregate/measures.hpp"

#include "base/fail.hpp"
#include "values/number.hpp"

namespace tallyho::aggregate {
namespace {

using Kind = Measure::Kind;
using Combine = StateLayout::Combine;

// Two's complement, and wide enough for 2^56 values of any size, so the order of addition cannot matter.
using WideSum = std::array<uint64_t, 3>;
constexpr size_t kSumWords = 3;
constexpr size_t kDecimalWords = 2;

// Counts up from kNoDecimal, so that an empty state has no value and loses to any.
__uint128_t biased(Decimal value) { return static_cast<__uint128_t>(value) + kDecimalLimit; }
Decimal unbiased(const void* words) { return static_cast<Decimal>(load<__uint128_t>(words) - kDecimalLimit); }

bool uses_pairs(Kind kind) { return kind == Kind::percentile || kind == Kind::distinct; }

size_t add_accumulator(StateLayout& layout, Kind kind) {
  if (kind == Kind::min || kind == Kind::max) return layout.add_number(Combine::larger);
  const size_t word = layout.add_number(Combine::sum);
  if (kind == Kind::mean) layout.add_number(Combine::count);
  return word;
}

Decimal narrowed(const WideSum& sum) {
  const auto value = load<Decimal>(sum.data());
  const bool fits = sum[2] == (value < 0 ? ~uint64_t{0} : 0) && value > kNoDecimal && value < kDecimalLimit;
  return fits ? value : kDecimalLimit;
}

// To six places, half to even.
Decimal mean_of(WideSum sum, uint64_t count) {
  const bool negative = sum[2] >> 63 != 0;
  __uint128_t carry = 1;
  for (size_t i = 0; negative && i < sum.size(); ++i, carry >>= 64) {
    carry += ~sum[i];
    sum[i] = static_cast<uint64_t>(carry);
  }
  __uint128_t remainder = 0;
  for (size_t i = sum.size(); i-- > 0;) {
    remainder = remainder << 64 | sum[i];
    sum[i] = static_cast<uint64_t>(remainder / count);
    remainder %= count;
  }
  const Decimal quotient = narrowed(sum);
  if (quotient < 0 || quotient == kDecimalLimit) return kDecimalLimit;
  constexpr Decimal kStep = kDecimalOne / 1'000'000;
  const Decimal steps = quotient / kStep;
  const Decimal twice_excess = 2 * (quotient % kStep) + (remainder != 0 ? 1 : 0);
  const Decimal mean = (steps + (twice_excess + steps % 2 > kStep ? 1 : 0)) * kStep;
  return negative && mean != kDecimalLimit ? -mean : mean;
}

}  // namespace

Measures::Measures(std::span<const Measure> measures, bool compared) : compared_(compared) {
  if (measures.size() > kMost) fail_usage("a query can have at most ", kMost, " measures");
  if (compared && measures.size() > 1) {
    fail_usage("--vs compares the count or one measure, not ", measures.size());
  }

  for (size_t index = 0; index < measures.size(); ++index) {
    const auto& [kind, field, percent] = measures[index];
    if (!uses_pairs(kind)) {
      places_.push_back({kind, add_accumulator(side_layout_, kind)});
      continue;
    }
    places_.push_back({kind, std::exchange(result_words_, result_words_ + kDecimalWords),
                       parse_decimal(percent).value_or(0)});
    const Measure& measure = measures[index];
    auto column = std::ranges::find_if(pair_columns_, [&](const PairColumn& each) {
      return measures[each.measures[0]].kind == measure.kind &&
             measures[each.measures[0]].field == measure.field;
    });
    if (column == pair_columns_.end()) column = pair_columns_.insert(column, {kind == Kind::distinct});
    column->measures.push_back(index);
  }

  layout_ = side_layout_;
  if (compared) {
    if (side_layout_.words() != 0) add_accumulator(layout_, measures[0].kind);
    layout_.add_number(Combine::count);
  }
  final_layout_ = layout_.with_words(result_words_ * (compared ? 2 : 1));
}

size_t Measures::word_of(size_t measure, Side side) const {
  const Place& place = places_[measure];
  const auto sides_before = static_cast<size_t>(side);
  if (uses_pairs(place.kind)) return layout_.words() + sides_before * result_words_ + place.word;
  return sides_before * side_layout_.words() + place.word;
}

void Measures::record(size_t measure, Decimal value, uint64_t* state) const {
  const bool present = value != kNoDecimal;
  uint64_t* const words = state + places_[measure].word;
  switch (places_[measure].kind) {
    case Kind::mean: words[kSumWords] = present ? 1 : 0; [[fallthrough]];
    case Kind::sum:
      store(words, present ? value : 0);
      words[2] = present && value < 0 ? ~uint64_t{0} : 0;
      break;
    case Kind::min: store(words, biased(present ? -value : value)); break;
    case Kind::max: store(words, biased(value)); break;
    case Kind::percentile:
    case Kind::distinct: break;
  }
}

void Measures::place_on_side(const Entry& entry, Side side, uint64_t* state) const {
  const size_t words = side_layout_.words();
  for (size_t i = 0; i < words; ++i) {
    const auto word = load<uint64_t>(static_cast<const char*>(entry.state) + i * sizeof(uint64_t));
    state[i] = side == Side::current ? word : 0;
    state[words + i] = side == Side::baseline ? word : 0;
  }
  state[2 * words] = side == Side::baseline ? entry.count : 0;
}

uint64_t Measures::percentile_rank(size_t measure, uint64_t values) const {
  constexpr Decimal kWhole = 100 * kDecimalOne;
  return std::max<uint64_t>(static_cast<uint64_t>((places_[measure].percent * values + kWhole - 1) / kWhole),
                            1);
}

void Measures::set_percentile(size_t measure, Side side, Decimal value, uint64_t* final_state) const {
  store(final_state + word_of(measure, side), biased(value));
}

void Measures::add_distinct(size_t measure, Side side, uint64_t values, uint64_t* final_state) const {
  final_state[word_of(measure, side)] += values;
}

uint64_t Measures::count(const Entry& entry, Side side) const {
  if (side == Side::current) return entry.count;
  return load<uint64_t>(static_cast<const char*>(entry.state) + 2 * side_layout_.words() * sizeof(uint64_t));
}

Decimal Measures::value(const Entry& entry, size_t measure, Side side) const {
  const char* const words = static_cast<const char*>(entry.state) + word_of(measure, side) * sizeof(uint64_t);
  switch (places_[measure].kind) {
    case Kind::sum: return narrowed(load<WideSum>(words));
    case Kind::mean: {
      const auto values = load<uint64_t>(words + sizeof(WideSum));
      return values == 0 ? kNoDecimal : mean_of(load<WideSum>(words), values);
    }
    case Kind::distinct: return load<uint64_t>(words) * kDecimalOne;
    case Kind::min:
    case Kind::max:
    case Kind::percentile: break;
  }
  if (load<__uint128_t>(words) >= biased(kDecimalLimit)) {
    return kDecimalLimit;  // Only in a forged saved result.
  }
  const Decimal value = unbiased(words);
  return places_[measure].kind == Kind::min && value != kNoDecimal ? -value : value;
}

}  // namespace tallyho::aggregate
