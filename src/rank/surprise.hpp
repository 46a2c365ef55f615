// How surprising a key's count is beside its count in the baseline, given the sizes of the two sides.
#pragma once

#include <memory>
#include <vector>

#include "rank/ordering.hpp"
#include "spill/sorter.hpp"

namespace tallyho::rank {

struct SideCounts {
  uint64_t current = 0;
  uint64_t baseline = 0;
};

// Dunning's log-likelihood ratio G² of the table of a key and all other keys by the two sides, to three
// places. It is negative if the key's share fell. `all` includes the key.
Decimal surprise(SideCounts key, SideCounts all);

// Adds the surprise to the states of final entries. It needs the totals of their groups, so it holds the
// entries until the last has come. They are sorted by key, with each group's total in front of it.
class SurpriseScorer {
 public:
  // The threads share `memory`.
  SurpriseScorer(const Ordering& ordering, size_t threads, size_t memory, spill::Workspace& workspace);
  ~SurpriseScorer();

  Sinks sinks() const { return sinks_; }
  uint64_t keys_seen() const;

  // Ends the input, and frees the memory if the entries are on disk.
  void close() { sorter_.close(); }
  // Then sends the entries, with the ordering's layout. `memory` serves to read them.
  void drain(EntrySink& sink, size_t memory);

 private:
  class Local;

  const Ordering& ordering_;
  spill::Sorter sorter_;
  std::vector<std::unique_ptr<Local>> locals_;
  std::vector<EntrySink*> sinks_;
};

}  // namespace tallyho::rank
