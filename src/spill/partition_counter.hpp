#pragma once

#include "aggregate/table.hpp"
#include "spill/partitions.hpp"

namespace tallyho::spill {

// Counts partitions one at a time, in a table that is small enough to stay in the cache. Each thread has its
// own.
class PartitionCounter {
 public:
  PartitionCounter(const aggregate::StateLayout& layout, size_t memory, PagePool& pool, Workspace& workspace);

  // How many partitions `memory` can buffer, without writes too small to be efficient.
  static size_t fan_out(size_t memory);

  // Sends each key of the partition once. One that does not fit is split again; one that splitting does not
  // shrink, because its keys share their hash, is sorted.
  void count(const Partitions& partitions, size_t index, EntrySink& sink);

  // Sends what is in the partition's pages back to `sink`, with equal keys combined as far as they fit.
  // Returns false, and leaves them alone, if their keys are too long for this counter.
  bool fold(Partitions& partitions, size_t index, EntrySink& sink);

 private:
  EntryReader& reader_for(const Partitions& partitions);
  size_t spare_memory() const { return memory_ - std::min(memory_, reader_memory_); }
  void split(const Partitions& partitions, size_t index, uint64_t bytes_that_fit, EntrySink& sink);
  void sort(const Partitions& partitions, size_t index, EntrySink& sink);

  const aggregate::StateLayout& layout_;
  EntryCodec codec_;
  size_t memory_;
  PagePool& pool_;
  Workspace& workspace_;
  std::optional<EntryReader> reader_;
  size_t reader_memory_ = 0;
  aggregate::Table table_;
};

}  // namespace tallyho::spill
