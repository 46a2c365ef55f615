// Brings each key's values together, within a given memory, for percentiles and distinct counts.
//
// Each thread gathers values in lists by key. Now and then it sends them, in bundles, to the partition of
// their key, so that a partition can be finished alone and in cache, with no sorting.
#pragma once

#include "aggregate/list_table.hpp"
#include "engine/overflow.hpp"

namespace tallyho::engine {

class Grouper {
 public:
  // `memory` is for all lanes.
  Grouper(const aggregate::Measures& measures, size_t lanes, size_t memory, spill::Workspace& workspace);
  ~Grouper();

  // They take own entries, pairs and bundles.
  aggregate::Lanes lanes() const { return sinks_; }

  // As an Aggregator's, but the entries are final.
  Handover close(const NeedsLittle& next_needs_little);
  void drain(aggregate::Lanes sinks);
  std::string_view method() const { return overflow_.partitions.any_on_disk() ? "partition" : "hash"; }

 private:
  class Lane;

  bool has_overflowed() const;

  const aggregate::Measures& measures_;
  Overflow overflow_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::vector<aggregate::EntrySink*> sinks_;
};

}  // namespace tallyho::engine
