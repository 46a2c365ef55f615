// Which kind of value each field of numbers holds: plain numbers, durations, sizes, percentages or a
// currency.
#pragma once

#include <string>
#include <vector>

#include "batch/totals.hpp"
#include "select/projection.hpp"

namespace tallyho::select {

// The columns that are read as numbers, each once: those of the measures, and then those of the comparisons.
std::vector<ColumnRef> number_fields(const Projection& projection);

// Whether all that reads this one of those fields could take times as well as numbers.
bool may_hold_times(const Projection& projection, size_t field);

// The unit of each measure, as Header::units has it. Throws an Error if some field's values are of two kinds.
std::vector<std::string> units_of_measures(const Projection& projection, const Totals& totals);

// Throws an Error if nothing tells whether some field's values are durations.
void check_kinds_known(const Projection& projection, const Totals& totals);

}  // namespace tallyho::select
