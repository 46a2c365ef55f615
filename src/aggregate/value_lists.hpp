// A shortcut for queries whose measures are all percentiles. While they fit, each key's values wait in a
// list, and a selection finds the percentile: several times as fast as counting and sorting pairs. When they
// do not fit, the lists give their records back, and the pairs take over.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "aggregate/measures.hpp"
#include "aggregate/table.hpp"
#include "select/selected.hpp"

namespace tallyho::aggregate {

class ValueLists {
 public:
  static bool serves(const Measures& measures);

  // The lanes share `memory`, and percentiles are found within it too.
  ValueLists(const Measures& measures, size_t lanes, size_t memory, const Hasher& hasher, Budget& budget);
  ~ValueLists();

  // Each lane is for one thread. What it cannot keep, then or earlier, goes to `fallback`.
  void add(size_t lane, const select::Selected& batch, select::SelectedSink& fallback);

  // Some input takes the way of the pairs, so all of it must. Thread-safe.
  void give_up() { overflowed_ = true; }

  // Ends the input. Returns whether the lists hold all of it; if not, `fallback` gets the rest of them.
  bool close(select::SelectedSink& fallback);
  uint64_t records() const;

  // Sends every `parts`th batch of final entries. Threads may call it at once, for different parts.
  void send(size_t part, size_t parts, EntrySink& sink) const;

 private:
  class Lane;

  const Measures& measures_;
  Budget& budget_;
  StateLayout layout_;  // A state is the address of a list's latest node.
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::atomic<bool> overflowed_ = false;
};

}  // namespace tallyho::aggregate
