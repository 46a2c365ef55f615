// What the strategy `auto` settles before the first pass. For a large input it reads a Sample.
#pragma once

#include "aggregate/sieve.hpp"
#include "engine/plan.hpp"

namespace tallyho::engine {

// Whether a Grouper should serve the task, in place of an Aggregator.
bool suits_grouping(const Task& task, const input::Sources& sources, const Plan& plan, Session& session);

// A sieve, if one can serve the task.
std::optional<aggregate::Sieve> plan_sieve(const Task& task, const input::Sources& sources, const Plan& plan,
                                           Session& session);

}  // namespace tallyho::engine
