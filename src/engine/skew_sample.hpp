#pragma once

#include <span>

#include "aggregate/sieve.hpp"
#include "engine/plan.hpp"

namespace tallyho::engine {

// Whether pieces from all over the inputs suggest that a sieve would pay. The first keys alone may not: the
// frequent ones can come late. It reads about a megabyte, and only of plain files that can be split.
bool sample_looks_skewed(const Task& task, const input::Sources& sources, const Plan& plan,
                         const aggregate::Sieve& sieve, Session& session);

}  // namespace tallyho::engine
