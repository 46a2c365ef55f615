#include "aggregate/census.hpp"

#include <algorithm>
#include <cmath>

#include "aggregate/nth_count.hpp"

namespace tallyho::aggregate {

Census::Census(const Table& table, double miss_rate, Budget& budget)
    : table_(table), miss_rate_(miss_rate), budget_(budget) {
  table.for_each([&](std::string_view key, uint64_t count, const uint64_t* /*state*/) {
    total_ += static_cast<double>(count);
    largest_ = std::max(largest_, static_cast<double>(count));
    key_bytes_ += key.size();
    seen_once_ += count == 1 ? 1 : 0;
    seen_twice_ += count == 2 ? 1 : 0;
  });
}

bool Census::has_leaders(size_t n, size_t buckets) const {
  NthCount nth(n, budget_);
  table_.send(nth);
  // Flat data has leaders too, by chance. The rare keys tell what chance can do.
  const double typical =
      std::min(total_ / static_cast<double>(table_.size() + 1), 2 * (seen_twice_ + 1) / (seen_once_ + 1));
  const double by_chance = typical + 5 * std::sqrt(typical) + 3;
  const double in_a_bucket = total_ * miss_rate_ / static_cast<double>(buckets);
  return static_cast<double>(nth.value()) > std::max(by_chance, 2 * in_a_bucket);
}

// Chao's estimator, scaled for the keys that had no room.
double Census::estimated_keys() const {
  return static_cast<double>(table_.size()) +
         seen_once_ * seen_once_ * (1 + miss_rate_) / (2 * seen_twice_ + 1);
}

std::string_view Census::nth_smallest_key(size_t n) const {
  const Block memory(budget_, (n + 1) * sizeof(std::string_view));
  std::string_view* const heap = memory.as<std::string_view>().data();
  size_t size = 0;
  table_.for_each([&](std::string_view key, uint64_t /*count*/, const uint64_t* /*state*/) {
    heap[size++] = key;
    std::push_heap(heap, heap + size);
    if (size > n) std::pop_heap(heap, heap + size--);
  });
  return heap[0];
}

}  // namespace tallyho::aggregate
