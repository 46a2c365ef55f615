// The counts of a run that never ends.
//
// Each slice of time has stored counts, in which a key occurs once. New entries gather in an aggregator,
// which takes in their slice's counts and replaces them. So no cost follows the length of the history.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "engine/aggregator.hpp"
#include "engine/session.hpp"
#include "engine/task.hpp"
#include "live/slice_counts.hpp"
#include "live/window.hpp"
#include "rank/ranker.hpp"

namespace tallyho::live {

class Tally {
 public:
  // `memory` is for counting and for what is stored.
  Tally(const engine::Task& task, size_t lanes, size_t memory, engine::Session& session);

  // For new entries. Those that come before one call of store() all belong to its slice.
  aggregate::Lanes lanes() const { return sinks_; }
  // Before entries come.
  void open();
  bool is_open() const { return fresh_ != nullptr; }
  // `counted` is the sum of the new entries' counts, without the baseline.
  void store(Slice slice, uint64_t counted);
  void forget_before(Slice slice);

  // Hands `sink` the result of what is stored. It is ranked again only if that has changed. Not while open.
  void show(RowSink& sink, Summary& summary);

 private:
  struct Inlet final : aggregate::EntrySink {
    void add(const aggregate::Entries& entries) override { target->add(entries); }
    aggregate::EntrySink* target = nullptr;
  };

  struct Stored {
    std::optional<SliceCounts> counts;
    uint64_t counted = 0;
  };

  std::unique_ptr<engine::Aggregator> make_aggregator();
  size_t room_to_store() const;
  std::unique_ptr<rank::Ranker> rank(Summary& summary);

  const engine::Task& task_;
  engine::Session& session_;
  size_t storage_;
  size_t counting_;
  std::vector<Inlet> inlets_;
  std::vector<aggregate::EntrySink*> sinks_;
  std::unique_ptr<engine::Aggregator> fresh_;
  std::map<Slice, Stored> slices_;
  std::optional<spill::StoredRun> ranked_;
  std::string_view method_ = "hash";
};

}  // namespace tallyho::live
