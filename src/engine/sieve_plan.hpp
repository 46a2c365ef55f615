#pragma once

#include "aggregate/sieve.hpp"
#include "engine/plan.hpp"

namespace tallyho::engine {

// A sieve, if one can serve the task. The first keys of a large input may mislead, so about a megabyte from
// all over it is read to advise the sieve, if it is plain files that can be split.
std::optional<aggregate::Sieve> plan_sieve(const Task& task, const input::Sources& sources, const Plan& plan,
                                           Session& session);

}  // namespace tallyho::engine
