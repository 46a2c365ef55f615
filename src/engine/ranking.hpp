// From an aggregator to ranked entries.
#pragma once

#include <memory>

#include "engine/aggregator.hpp"
#include "rank/ranker.hpp"
#include "tallyho/result.hpp"

namespace tallyho::engine {

// Closes an Aggregator or a Grouper, and makes the ranker that it is to drain into.
std::unique_ptr<rank::Ranker> make_ranker(auto& source, const rank::Ordering& ordering,
                                          spill::Workspace& workspace) {
  const auto [lanes, memory] =
      source.close([&](size_t share) { return rank::Ranker::needs_little_memory(ordering, share); });
  return std::make_unique<rank::Ranker>(ordering, lanes, memory, workspace);
}

// Drains `counts`, notes in `summary` how they were made, and frees them. Null if a sieve needs another pass.
std::unique_ptr<rank::Ranker> rank_counts(std::unique_ptr<Aggregator> counts, const rank::Ordering& ordering,
                                          spill::Workspace& workspace, Summary& summary);

// Hands `sink` a whole result. `total` is the sum of all keys' counts.
void send_rows(rank::Ranker& ranker, const rank::Ordering& ordering, uint64_t total, RowSink& sink,
               Budget& budget);

// Moves the entries of `counts`, each lane through `adapt`, to an aggregator that drains in byte order.
std::unique_ptr<Aggregator> sorted(std::unique_ptr<Aggregator> counts, const aggregate::StateLayout& layout,
                                   spill::Workspace& workspace, Summary& summary, const auto& adapt) {
  const auto [lanes, memory] = counts->close([](size_t /*memory*/) { return false; });
  summary.strategy = counts->method();
  auto ordered = std::make_unique<Aggregator>(layout, Strategy::sort, lanes, memory, workspace);
  counts->drain(aggregate::Adapters(ordered->lanes(), adapt).lanes());
  return ordered;
}

}  // namespace tallyho::engine
