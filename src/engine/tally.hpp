// The counts of a run that never ends.
//
// Each slice of time has a stored run in which a key occurs once. New entries gather in an aggregator, which
// takes in their slice's run and replaces it. So no cost follows the length of the history.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "engine/aggregator.hpp"
#include "engine/session.hpp"
#include "engine/task.hpp"
#include "engine/window.hpp"
#include "rank/ranker.hpp"
#include "spill/stored_run.hpp"

namespace tallyho::engine {

class Tally {
 public:
  // `memory` is for counting and for what is stored.
  Tally(const Task& task, size_t lanes, size_t memory, Session& session);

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
  struct Inlet final : EntrySink {
    void add(const Entries& entries) override { target->add(entries); }
    EntrySink* target = nullptr;
  };

  struct Stored {
    std::optional<spill::StoredRun> run;
    uint64_t counted = 0;
  };

  std::unique_ptr<Aggregator> make_aggregator();
  size_t room_to_store() const;
  void send(const spill::StoredRun& run, aggregate::Lanes sinks);
  std::unique_ptr<rank::Ranker> rank(Summary& summary);

  const Task& task_;
  Session& session_;
  size_t storage_;
  size_t counting_;
  std::vector<Inlet> inlets_;
  std::vector<EntrySink*> sinks_;
  std::unique_ptr<Aggregator> fresh_;
  std::map<Slice, Stored> slices_;
  std::optional<spill::StoredRun> ranked_;
  std::string_view method_ = "hash";
};

}  // namespace tallyho::engine
