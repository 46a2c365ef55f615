// What the totals of a run mean for its user, so that no answer is silently wrong or silently empty.
#pragma once

#include <string>
#include <vector>

#include "batch/totals.hpp"
#include "select/projection.hpp"

namespace tallyho::select {

// Throws an Error if the query does not suit the inputs: no record parsed, none had some field, a filter met
// no number or time that it could read, or a measure met only values that may or may not be durations.
void check_totals(const Projection& projection, const Totals& totals);

// Notes on a filter that removed every record, on tests that look mistyped, and on a side of --vs-before that
// is empty.
std::vector<std::string> explain_filters(const Projection& projection, const Totals& totals);

// At the end of a run: checks the totals, and returns all that the user should hear.
std::vector<std::string> judge(const Projection& projection, const Totals& totals);

// "skipped 2 records; first at ...", or nothing.
std::string describe_losses(const Totals& totals);

// The notes of the inputs, and their losses.
std::vector<std::string> notes_on(const Totals& totals);

}  // namespace tallyho::select
