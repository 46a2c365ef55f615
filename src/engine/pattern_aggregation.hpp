#pragma once

#include <memory>

#include "counting/aggregation.hpp"
#include "engine/compiled_query.hpp"
#include "engine/execution_context.hpp"

namespace tallyho::engine {

// The least budget in which patterns can be learnt from any input.
constexpr size_t kLeastMemoryForPatterns = 16 * kMiB;

// Fails, with the name of the option, if the budget is smaller.
void require_memory_for_patterns(std::string_view option, const Budget& budget);

// For shapes that are stored. Two such stores leave room for the model, and for a follower's own counts.
inline size_t room_for_shapes(const Budget& budget) {
  return (budget.limit() - kLeastMemoryForPatterns / 4 * 3) / 4;
}

// Takes entries whose last key field is a shape, and drains final entries that have its pattern there. It
// counts the shapes, learns the patterns from all of them at once, and counts the entries again under those.
// `memory` is for all threads.
std::unique_ptr<counting::Aggregation> make_pattern_aggregation(const CompiledQuery& query, size_t threads,
                                                                size_t memory, ExecutionContext& context);

}  // namespace tallyho::engine
