#pragma once

#include "aggregate/sieve.hpp"
#include "engine/plan.hpp"

namespace tallyho::engine {

// A sieve, if one can serve the task. For a large input it is advised by a sample of up to a megabyte.
std::optional<aggregate::Sieve> plan_sieve(const Task& task, const input::Sources& sources, const Plan& plan,
                                           Session& session);

}  // namespace tallyho::engine
