#include "spill/list_counter.hpp"

#include "spill/sorter.hpp"

namespace tallyho::spill {

using aggregate::FunctionSink;

ListCounter::ListCounter(const aggregate::Measures& measures, size_t memory, PagePool& pool,
                         Workspace& workspace)
    : PartitionCounter(measures.layout(), memory, pool, workspace),
      measures_(measures),
      table_(measures, workspace.hasher, 0, workspace.budget) {}

void ListCounter::send_folded(EntrySink& sink) {
  table_.combine_equal_values();
  table_.send_bundles(sink);
  table_.clear();
}

void ListCounter::send_counted(EntrySink& sink) {
  table_.send_final_entries(sink);
  table_.clear();
}

// No split can divide one key's values. So those of a key that fills the table are sorted, without the key.
void ListCounter::count_oversized(const Partitions& partitions, size_t index, uint64_t bytes_that_fit,
                                  EntrySink& sink) {
  Arena memory(workspace().budget);
  std::optional<std::string_view> heavy = table_.heavy_key();
  if (heavy) heavy = memory.copy(*heavy);
  reset(spare_memory());
  if (heavy) sort(partitions, index, heavy, sink);

  split(partitions, index, bytes_that_fit, sink, [&](EntrySink& parts) {
    FunctionSink all_but_heavy([&](const Entries& entries) {
      std::array<uint16_t, kBatchSize> others;
      size_t count = 0;
      for (const uint16_t i : pick_all(entries)) {
        if (aggregate::PairKey::split(entries.keys[i]).key != heavy) others[count++] = i;
      }
      send_picks(entries, {others.data(), count}, parts);
    });
    read(partitions, index, heavy ? all_but_heavy : parts);
    memory.release();
  });
}

void ListCounter::sort(const Partitions& partitions, size_t index, std::optional<std::string_view> only,
                       EntrySink& sink) {
  // Keys are copied on their way into the sorter, and out.
  const size_t copies = 3 * partitions.longest_key() + 24 * kKiB;
  const size_t memory = spare_memory() - std::min(spare_memory() / 2, copies);
  Sorter sorter(measures_.layout(), 1, memory, workspace());
  {
    aggregate::Unbundler unbundler(measures_, only, sorter.lane(0), workspace().budget);
    read(partitions, index, unbundler);
  }
  sorter.close();

  FunctionSink with_its_key([&](Entries entry) {
    entry.keys = {&*only, 1};
    sink.add(entry);
  });
  aggregate::PairFolder folder(measures_, only ? with_its_key : sink, workspace().budget);
  sorter.drain(folder, memory);
  folder.finish();
}

}  // namespace tallyho::spill
