#pragma once

#include "engine/session.hpp"
#include "engine/task.hpp"
#include "input/feed.hpp"

namespace tallyho::engine {

// How many threads read and count, and how they divide the budget.
struct Plan {
  size_t threads = 1;
  input::ReadPlan reading;
  size_t overhead = 0;  // Stacks and compiled patterns: to be set aside.
  size_t counting = 0;  // What is left for the aggregator.
};

// Fails, with a budget that would do, if the inputs' decompressors leave no room to count.
Plan make_plan(const Task& task, const input::Sources::Survey& survey, const InputList& inputs,
               const Session& session);

}  // namespace tallyho::engine
