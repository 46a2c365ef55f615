#include "measures/measure_type.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tallyho {

std::span<const MeasureType> measure_types() {
  using Kind = Measure::Kind;
  static constexpr auto kTypes = std::to_array<MeasureType>({
      {Kind::sum, 0, "sum", kSumAccumulator},
      {Kind::min, 1, "min", kMinAccumulator, {}, true},
      {Kind::max, 2, "max", kMaxAccumulator, {}, true},
      {Kind::mean, 3, "mean", kMeanAccumulator},
      {Kind::percentile, 4, "p", kMaxAccumulator, Reduction::percentile},
      {Kind::distinct, 5, "distinct", kCountAccumulator, Reduction::distinct},
      {.kind = Kind::rate,
       .saved_id = 6,
       .prefix = "rate",
       .accumulator = kMeanAccumulator,
       .takes_test = true},
  });
  return kTypes;
}

const MeasureType& type_of(Measure::Kind kind) {
  const auto type = std::ranges::find(measure_types(), kind, &MeasureType::kind);
  if (type == measure_types().end()) fail_usage("there is no measure of kind ", static_cast<int>(kind));
  return *type;
}

}  // namespace tallyho
