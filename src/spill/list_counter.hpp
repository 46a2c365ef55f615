#pragma once

#include "aggregate/list_table.hpp"
#include "spill/partition_counter.hpp"

namespace tallyho::spill {

// Counts partitions that hold all the pairs and bundles of their real keys, and sends final entries.
class ListCounter final : public PartitionCounter {
 public:
  ListCounter(const aggregate::Measures& measures, size_t memory, PagePool& pool, Workspace& workspace);

 private:
  void add(const Entries& entries, aggregate::Outcome& outcome) override { table_.add(entries, outcome); }
  void send_folded(EntrySink& sink) override;
  void send_counted(EntrySink& sink) override;
  void reset(size_t memory) override { table_.reset(memory); }
  void count_oversized(const Partitions& partitions, size_t index, uint64_t bytes_that_fit,
                       EntrySink& sink) override;
  void count_by_sorting(const Partitions& partitions, size_t index, EntrySink& sink) override {
    sort(partitions, index, std::nullopt, sink);
  }

  void sort(const Partitions& partitions, size_t index, std::optional<std::string_view> only,
            EntrySink& sink);

  const aggregate::Measures& measures_;
  aggregate::ListTable table_;
};

}  // namespace tallyho::spill
