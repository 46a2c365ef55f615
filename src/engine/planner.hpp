// Every choice of how to count. ARCHITECTURE.md has them as a table. None changes the answer.
#pragma once

#include <memory>

#include "engine/memory_plan.hpp"
#include "holistic/holistic.hpp"

namespace tallyho::engine {

// Keeps every entry as it is, by the strategy of the options. `memory` is for all threads.
std::unique_ptr<counting::Aggregation> plan_all_entries(const StateLayout& layout, size_t threads,
                                                        size_t memory, ExecutionContext& context);

// The same, but it drains final entries.
std::unique_ptr<counting::Aggregation> plan_final_entries(const aggregate::Measures& measures, size_t threads,
                                                          size_t memory, ExecutionContext& context);

// The same, with the keys that rows show: patterns in the place of shapes.
std::unique_ptr<counting::Aggregation> plan_rows(const CompiledQuery& query, size_t threads, size_t memory,
                                                 ExecutionContext& context);

struct Method {
  std::unique_ptr<counting::Aggregation> aggregation;
  holistic::Packing packing = holistic::Packing::pairs;
};

// Drains the final entries that the query's order could show. For a large input it reads a sample first.
Method plan_ranking(const CompiledQuery& query, const input::Sources& sources, const MemoryPlan& plan,
                    ExecutionContext& context);

}  // namespace tallyho::engine
