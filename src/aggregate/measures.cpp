#include "aggregate/measures.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "values/number.hpp"

namespace tallyho::aggregate {

Measures::Measures(std::span<const Measure> measures, bool compared) : compared_(compared) {
  if (measures.size() > kMost) fail_usage("a query can have at most ", kMost, " measures");
  if (compared && measures.size() > 1) {
    fail_usage("--vs and --vs-before compare the count or one measure, not ", measures.size());
  }

  for (const Measure& measure : measures) {
    const MeasureType& type = type_of(measure.kind);
    places_.push_back({&type, parse_decimal(measure.percent).value_or(0)});
    if (!type.is_holistic()) continue;
    auto column = std::ranges::find_if(holistic_columns_, [&](const HolisticColumn& each) {
      return measures[each.measures[0]].kind == measure.kind &&
             measures[each.measures[0]].field == measure.field;
    });
    if (column == holistic_columns_.end()) {
      column = holistic_columns_.insert(column, {type.reduction == Reduction::distinct});
    }
    column->measures.push_back(places_.size() - 1);
  }

  add_accumulators(side_layout_, false, Side::current);
  layout_ = side_layout_;
  if (compared) {
    add_accumulators(layout_, false, Side::baseline);
    layout_.add_number(Combine::count);
  }
  final_layout_ = layout_;
  add_accumulators(final_layout_, true, Side::current);
  if (compared) add_accumulators(final_layout_, true, Side::baseline);
}

void Measures::add_accumulators(StateLayout& layout, bool holistic, Side side) {
  for (Place& place : places_) {
    if (place.type->is_holistic() != holistic) continue;
    place.words[static_cast<size_t>(side)] = layout.words();
    for (const Combine how : place.type->accumulator.numbers) layout.add_number(how);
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

uint64_t Measures::count(const Entry& entry, Side side) const {
  if (side == Side::current) return entry.count;
  return load<uint64_t>(static_cast<const char*>(entry.state) + 2 * side_layout_.words() * sizeof(uint64_t));
}

}  // namespace tallyho::aggregate
