#pragma once

#include <deque>

#include "aggregate/measures.hpp"
#include "engine/execution_context.hpp"
#include "overview/tally.hpp"
#include "overview/topic_counts.hpp"

namespace tallyho::overviews {

// Hands each entry to the tally that its TopicId is the place of, with patterns in the place of shapes. `sum`
// is the measure of `counted.sums`. Returns how they were counted, for --stats.
std::string drain(TopicCounts counted, const aggregate::Measures& sum, std::deque<Tally>& tallies,
                  engine::ExecutionContext& context);

}  // namespace tallyho::overviews
