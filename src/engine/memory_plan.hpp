#pragma once

#include "engine/compiled_query.hpp"
#include "engine/execution_context.hpp"
#include "input/feed.hpp"

namespace tallyho::engine {

// How many threads read and count, and how they divide the budget.
struct MemoryPlan {
  size_t threads = 1;
  input::ReadPlan reading;
  size_t overhead = 0;  // Stacks and compiled patterns: to be set aside.
  size_t counting = 0;  // What is left for the aggregation.
};

// Fails, with a budget that would do, if the inputs' decompressors leave no room to count.
MemoryPlan plan_memory(const CompiledQuery& query, const input::Sources::Survey& survey,
                       const ExecutionContext& context);

// Gives a part of the memory for counting to decompressing on all threads, where there is enough.
void plan_unpacking(MemoryPlan& plan, const input::Sources::Survey& survey, const Options& options);

}  // namespace tallyho::engine
