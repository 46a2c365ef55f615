#include "rank/surprise.hpp"

#include <cmath>

#include "values/key.hpp"

namespace tallyho::rank {
namespace {

SideCounts counts_of(const Entry& entry, const Ordering& ordering) {
  return {entry.count, ordering.measures().count(entry, aggregate::Side::baseline)};
}

}  // namespace

Decimal surprise(SideCounts key, SideCounts all) {
  const SideCounts others{all.current - key.current, all.baseline - key.baseline};
  // Each cell is this far from its expected count, times the table's total. Taking the difference in integers
  // keeps the digits that large counts would cancel.
  const __int128_t excess =
      __int128_t{key.current} * others.baseline - __int128_t{key.baseline} * others.current;
  if (excess == 0) return 0;
  const auto cell = [](uint64_t observed, __int128_t its_excess, SideCounts row, uint64_t column) {
    if (observed == 0) return 0.0;
    const __int128_t expected = __int128_t{row.current + row.baseline} * column;
    const double ratio = static_cast<double>(expected + its_excess) / static_cast<double>(expected);
    const double logarithm =
        ratio < 0.5 ? std::log(ratio)
                    : std::log1p(static_cast<double>(its_excess) / static_cast<double>(expected));
    return static_cast<double>(observed) * logarithm;
  };
  const double half = cell(key.current, excess, key, all.current) +
                      cell(key.baseline, -excess, key, all.baseline) +
                      cell(others.current, -excess, others, all.current) +
                      cell(others.baseline, excess, others, all.baseline);
  const Decimal size = static_cast<Decimal>(std::round(2000 * std::max(half, 0.0))) * (kDecimalOne / 1000);
  return excess > 0 ? size : -size;
}

class SurpriseScorer::Local final : public EntrySink {
 public:
  Local(const Ordering& ordering, spill::Sorter::Local& sorter) : ordering_(ordering), sorter_(sorter) {}

  void add(const Entries& entries) override {
    keys_seen += entries.size();
    for (size_t i = 0; i < entries.size(); ++i) {
      const Entry entry = entries[i];
      sorter_.add(entry);
      const SideCounts counts = counts_of(entry, ordering_);
      total = {total.current + counts.current, total.baseline + counts.baseline};
      if (!ordering_.has_groups()) continue;
      // Without its end mark, the group is no entry's key, and sorts just before its own.
      const std::string_view group = first_key_field(entry.key);
      sorter_.add({group.substr(0, group.size() - 1), entry.count, entry.state});
    }
  }

  uint64_t keys_seen = 0;
  SideCounts total;

 private:
  const Ordering& ordering_;
  spill::Sorter::Local& sorter_;
};

SurpriseScorer::SurpriseScorer(const Ordering& ordering, size_t threads, size_t memory,
                               spill::Workspace& workspace)
    : ordering_(ordering), sorter_(ordering.measures().final_layout(), threads, memory, workspace) {
  for (size_t i = 0; i < threads; ++i) {
    sinks_.push_back(locals_.emplace_back(std::make_unique<Local>(ordering, sorter_.local(i))).get());
  }
}

SurpriseScorer::~SurpriseScorer() = default;

uint64_t SurpriseScorer::keys_seen() const {
  uint64_t keys = 0;
  for (const auto& local : locals_) keys += local->keys_seen;
  return keys;
}

void SurpriseScorer::drain(EntrySink& sink, size_t memory) {
  SideCounts total;
  for (const auto& local : locals_) {
    total = {total.current + local->total.current, total.baseline + local->total.baseline};
  }
  const size_t words = ordering_.measures().final_layout().words();
  FunctionSink scorer([&](const Entries& entries) {
    Batcher batcher(sink, ordering_.layout().words());
    for (size_t i = 0; i < entries.size(); ++i) {
      const Entry entry = entries[i];
      if (ordering_.has_groups() && first_key_field(entry.key).empty()) {
        total = counts_of(entry, ordering_);
        continue;
      }
      batcher.make_room();
      uint64_t* const state = batcher.append(entry.key, entry.count);
      std::memcpy(state, entry.state, words * sizeof(uint64_t));
      store(state + words, surprise(counts_of(entry, ordering_), total));
    }
    batcher.flush();
  });
  sorter_.drain(scorer, memory);
}

}  // namespace tallyho::rank
