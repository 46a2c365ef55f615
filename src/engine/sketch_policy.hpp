#pragma once

#include <atomic>

#include "aggregate/census.hpp"
#include "aggregate/sieve.hpp"
#include "engine/overflow.hpp"

namespace tallyho::engine {

// Decides whether the keys that the fronts turn away are kept, or only sketched. A thread looks at its front
// whenever it has sent twice as much to the partitions, and the first to decide does so for all. Thread-safe.
class SketchPolicy {
 public:
  SketchPolicy(const aggregate::Sieve* sieve, const Overflow& overflow)
      : sieve_(sieve),
        overflow_(overflow),
        course_(sieve != nullptr && sieve->may_sketch() ? Course::undecided : Course::keep),
        near_the_disk_(overflow.shares.pages / (4 * overflow.shares.lanes)) {}

  bool has_chosen_sketch() const { return course_.load(std::memory_order_relaxed) == Course::sketch; }
  // In bytes that a thread has sent to the partitions.
  uint64_t first_look() const { return sieve_ == nullptr ? 0 : std::min(near_the_disk_, sieve_->patience()); }

  // Whether a sketch, or the decision on one, is to follow as soon as a thread's front is full.
  bool awaits_full_front(uint64_t overflowed, uint64_t next_look) const {
    return has_chosen_sketch() ||
           (course_.load(std::memory_order_relaxed) == Course::undecided && overflowed >= next_look);
  }

  // Returns when to look again.
  uint64_t look(const aggregate::Table& front, double miss_rate, uint64_t overflowed) {
    const bool skewed = (overflowed >= near_the_disk_ && sieve_->expects_skew()) ||
                        aggregate::Census(front, miss_rate, overflow_.workspace.budget)
                            .has_leaders(sieve_->top(), sieve_->buckets());
    if (skewed || overflow_.shares.pages == 0 || overflow_.partitions.any_on_disk()) {
      Course undecided = Course::undecided;
      course_.compare_exchange_strong(undecided, skewed ? Course::sketch : Course::keep);
    }
    return 2 * overflowed + kMiB;
  }

 private:
  enum class Course : uint8_t { undecided, sketch, keep };

  const aggregate::Sieve* sieve_;
  const Overflow& overflow_;
  std::atomic<Course> course_;
  uint64_t near_the_disk_;
};

}  // namespace tallyho::engine
