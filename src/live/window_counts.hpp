// The counts of a run that never ends.
//
// Each slice of time has stored counts, in which a key occurs once. New entries gather in an aggregation;
// store() merges their slice's counts into that and stores the result. So time and memory depend on the
// number of keys, and not on how long the run has lasted.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "counting/aggregation.hpp"
#include "engine/compiled_query.hpp"
#include "engine/execution_context.hpp"
#include "live/window.hpp"
#include "rank/ranker.hpp"
#include "spill/stored_entries.hpp"

namespace tallyho::live {

class WindowCounts {
 public:
  // `memory` is for counting and for what is stored.
  WindowCounts(const engine::CompiledQuery& query, size_t threads, size_t memory,
               engine::ExecutionContext& context);

  // For new entries. Those that come before one call of store() all belong to its slice.
  Sinks sinks() const { return sinks_; }
  // Makes the aggregation, if there is none. Call it before adding to sinks().
  void open();
  bool is_open() const { return fresh_ != nullptr; }
  // `counted` is the sum of the new entries' counts, without the baseline.
  void store(Slice slice, uint64_t counted);
  void forget_before(Slice slice);

  // Hands `sink` the result of what is stored. The rows are cached until that changes. Call store() first if
  // is_open(). `units` has those of the measures.
  void show(RowSink& sink, Summary& summary, std::span<const std::string> units = {});

 private:
  struct ForwardingSink final : EntrySink {
    void add(const Entries& entries) override { target->add(entries); }
    EntrySink* target = nullptr;
  };

  struct StoredSlice {
    std::optional<spill::StoredEntries> counts;
    uint64_t counted = 0;
  };

  size_t room_to_store() const;
  std::unique_ptr<rank::Ranker> rank(Summary& summary);

  const engine::CompiledQuery& query_;
  engine::ExecutionContext& context_;
  size_t storage_;
  size_t counting_;
  std::vector<ForwardingSink> forwarders_;
  std::vector<EntrySink*> sinks_;
  std::unique_ptr<counting::Aggregation> fresh_;
  std::map<Slice, StoredSlice> slices_;
  std::optional<spill::StoredEntries> ranked_;
  std::string_view method_ = "hash";
};

}  // namespace tallyho::live
