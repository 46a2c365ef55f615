// A saved result is read as any input is: its blocks are the records, so they are decoded on all cores.
#pragma once

#include <memory>
#include <optional>

#include "input/chunk.hpp"
#include "input/sources.hpp"
#include "rank/ordering.hpp"
#include "saved/format.hpp"
#include "values/time_buckets.hpp"

namespace tallyho::saved {

// Completes what was asked from the first saved result among the sources, which must have one. That says
// whether they are leaders, and what to count unless `asked` does.
Subject adopt_first(input::Sources& sources, Subject asked, const Budget& budget);

std::unique_ptr<input::Cutter> make_cutter();
// A block is longer than the record that it came from: it adds a state, escapes, and perhaps a value.
constexpr size_t kBlockSizeFactor = 3;

// The sums over the blocks of one input so far, to be checked against its trailer.
struct Audit {
  Manifest found;
  Manifest promised;
  uint64_t counts = 0;  // Their sum, for which the table must have room.
  Totals totals;
  Lineage lineage;

  void add(const Audit& later);
  // Call it when the input has ended.
  void check(const std::string& name) const;
};

// Each thread has its own.
class BlockReader {
 public:
  BlockReader(const Subject& expected, const rank::Ordering& ordering, Budget& budget);

  // Sends the entries of some whole blocks. A baseline may have been saved without the query's time filters.
  Audit read(std::string_view blocks, const std::string& name, bool baseline, EntrySink& sink);

 private:
  void check_subject(Subject subject, const std::string& name, bool baseline) const;
  std::string_view checked_group(std::string_view key, const std::string& name);
  void check_bucket(std::string_view key, const std::string& name);
  Audit read_trailer(std::string_view payload, const std::string& name) const;
  Audit read_entries(std::string_view payload, const std::string& name, Batcher& batcher);

  const Subject& expected_;
  const aggregate::Measures& measures_;
  bool has_groups_;
  const StateLayout& layout_;
  Block key_;
  Arena keys_;
  std::optional<TimeBuckets> buckets_;
};

}  // namespace tallyho::saved
