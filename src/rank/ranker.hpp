// Puts final entries in the order of the result.
//
// Heaps drop the entries that cannot be shown, as far as memory allows. What is left goes through the sorter,
// under a key whose byte order is the order of the rows: the group, the rank, and the rest of the key.
#pragma once

#include <memory>
#include <vector>

#include "rank/leaders.hpp"
#include "spill/sorter.hpp"

namespace tallyho::rank {

class Ranker {
 public:
  // The lanes share `memory`.
  Ranker(const Ordering& ordering, size_t lanes, size_t memory, spill::Workspace& workspace);
  ~Ranker();

  // Whether so few rows are kept that a small part of the budget will do.
  static bool needs_little_memory(const Ordering& ordering, size_t memory);

  // Each key may come once, on any lane.
  aggregate::Lanes lanes() const { return sinks_; }
  uint64_t keys_seen() const;

  // Sends the entries to be shown, in order. It may use what the budget has left.
  void drain(EntrySink& sink);

 private:
  class Lane;

  const Ordering& ordering_;
  spill::Workspace& workspace_;
  spill::Sorter sorter_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<EntrySink*> sinks_;
};

}  // namespace tallyho::rank
