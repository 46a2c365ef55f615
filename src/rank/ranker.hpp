// Puts final entries in the order of the result.
//
// Heaps drop the entries that cannot be shown, as far as memory allows. What is left goes through the sorter,
// under a key whose byte order is the order of the rows: the group, the rank, and the rest of the key.
// Surprise is known only once every entry has come, so a SurpriseScorer then stands in front of them.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "counting/aggregation.hpp"
#include "rank/ordering.hpp"
#include "rank/surprise.hpp"
#include "spill/sorter.hpp"

namespace tallyho::rank {

class Ranker {
 public:
  // The threads share `memory`.
  Ranker(const Ordering& ordering, size_t threads, size_t memory, spill::Workspace& workspace);
  ~Ranker();

  // Drains an aggregation's final entries, and notes its method in `summary`. Null if it needs another pass.
  static std::unique_ptr<Ranker> of(counting::Aggregation& source, const Ordering& ordering,
                                    spill::Workspace& workspace, Summary& summary);

  // Each key may come once, on any sink.
  Sinks sinks() const { return scorer_ ? scorer_->sinks() : sinks_; }
  uint64_t keys_seen() const;

  // Sends the entries to be shown, in order. It may use what the budget has left.
  void drain(EntrySink& sink);

 private:
  class Local;

  void open(size_t threads, size_t memory);
  void rank_scored_entries();

  const Ordering& ordering_;
  spill::Workspace& workspace_;
  std::optional<SurpriseScorer> scorer_;
  std::optional<spill::Sorter> sorter_;
  std::vector<std::unique_ptr<Local>> locals_;
  std::vector<EntrySink*> sinks_;
};

}  // namespace tallyho::rank
