// Combines the entries of equal keys, within a given memory. Every feature counts through it.
//
// Each thread has a front table. The keys that find no room there overflow: under `sort` into sorted runs,
// and otherwise into hash partitions, which are in memory until that is used up and then on disk. With a
// Sieve, a skewed input's overflow is only tallied. Changing course never loses the work done so far.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "engine/intake.hpp"

namespace tallyho::engine {

class Aggregator {
 public:
  // `memory` is for all lanes.
  Aggregator(const aggregate::StateLayout& layout, Strategy strategy, size_t lanes, size_t memory,
             spill::Workspace& workspace, aggregate::Sieve* sieve = nullptr);

  aggregate::Lanes lanes() const { return sinks_; }

  // Ends the input, and divides what the budget has left between draining and the next stage.
  Handover close(const NeedsLittle& next_needs_little);

  // Sends each key once, on as many lanes as close() said. With a sieve it may send only the frequent keys,
  // and returns false if that proves nothing: then what it sent is void, and the input must be read again.
  bool drain(aggregate::Lanes sinks);

  // Whether drain() sends the keys in byte order.
  bool is_ordered() const { return sorter_.has_value(); }
  // Whether it sends all of them.
  bool is_complete() const;
  uint64_t fingerprint() const;
  // How it counted, for --stats.
  std::string_view method() const;

 private:
  enum class Source : uint8_t { fronts, sketches, partitions, sorter };

  Source choose_source() const;
  size_t longest_key() const;
  void return_partitions_to_fronts();
  void drain_fronts(EntrySink& sink);
  bool drain_sketches(EntrySink& sink);
  void drain_all(aggregate::Lanes sinks);

  Overflow overflow_;
  std::optional<spill::Sorter> sorter_;  // In place of the partitions.
  aggregate::Sieve* sieve_;
  SketchPolicy sketching_;
  bool always_partition_;
  std::vector<std::unique_ptr<Intake>> intakes_;
  std::vector<EntrySink*> sinks_;
  Source source_ = Source::fronts;
};

}  // namespace tallyho::engine
