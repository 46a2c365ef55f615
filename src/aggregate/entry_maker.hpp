#pragma once

#include "aggregate/measures.hpp"
#include "select/selected.hpp"

namespace tallyho::aggregate {

// How a record's value for a percentile or a distinct count travels: as a pair, or with the key's own entry.
enum class Packing : uint8_t { pairs, bundles };

// Turns selected keys and values, and the entries of saved results, into the entries of a query. A plain
// count passes straight through. Each thread has its own.
class EntryMaker final : public select::SelectedSink {
 public:
  EntryMaker(const Measures& measures, Packing packing, EntrySink& sink, Budget& budget)
      : measures_(measures), packing_(packing), sink_(sink), keys_(budget), sided_keys_(budget) {}

  // What it charges, at most.
  static size_t memory(const Measures& measures, size_t longest_record);

  void add(const select::Selected& batch) override;
  // Entries with the state of one side.
  void add(const Entries& entries, Side side);

  // The keys that were selected from inputs other than the baseline.
  uint64_t counted() const { return counted_; }
  void trim();

 private:
  void add_own_entries(const select::Selected& batch, EntrySink& sink, const auto& own_key);
  void add_bundles(const select::Selected& batch, Side side, EntrySink& sink);
  void add_pairs(const select::Selected& batch, size_t column, EntrySink& sink);

  const Measures& measures_;
  Packing packing_;
  EntrySink& sink_;
  Arena keys_;
  Arena sided_keys_;
  uint64_t counted_ = 0;
};

}  // namespace tallyho::aggregate
