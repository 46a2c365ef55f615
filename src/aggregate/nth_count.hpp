#pragma once

#include <algorithm>
#include <functional>

#include "aggregate/entries.hpp"
#include "memory/budget.hpp"

namespace tallyho::aggregate {

// The Nth largest of the counts that it is shown.
class NthCount final : public EntrySink {
 public:
  NthCount(size_t n, Budget& budget) : n_(n), heap_(budget, n * sizeof(uint64_t)) {}

  // NOLINTNEXTLINE(readability-make-member-function-const): it changes the heap.
  void offer(uint64_t count) {
    if (count <= value()) return;
    const std::span<uint64_t> heap = heap_.as<uint64_t>().first(n_);
    std::ranges::pop_heap(heap, std::greater());
    heap.back() = count;
    std::ranges::push_heap(heap, std::greater());
  }

  void add(const Entries& entries) override {
    for (size_t i = 0; i < entries.size(); ++i) offer(entries[i].count);
  }

  // 0 until there have been N, since the heap starts as N zeros.
  uint64_t value() const { return heap_.as<uint64_t>()[0]; }

 private:
  size_t n_;
  Block heap_;
};

}  // namespace tallyho::aggregate
