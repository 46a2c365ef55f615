#pragma once

#include "aggregate/census.hpp"
#include "engine/plan.hpp"

namespace tallyho::engine {

// The keys of small pieces from all over the inputs, of which the first keys alone may give a false picture.
// Only plain files that can be split have a part in it.
class Sample final : aggregate::EntrySink {
 public:
  // Fails as a pass over the inputs would.
  Sample(const Task& task, const input::Sources& sources, size_t pieces, const Plan& plan, size_t memory,
         Session& session);

  aggregate::Census census() const;
  size_t distinct_keys() const { return table_.size(); }
  // How much of the input's bytes its keys are.
  double share_of_keys() const { return static_cast<double>(key_bytes_) / static_cast<double>(bytes_ + 1); }
  // Whether the `n` most frequent keys all turn up in its first quarter.
  bool leaders_come_early(size_t n) const;

 private:
  void add(const aggregate::Entries& entries) override;
  void count(const aggregate::Entries& entries);

  bool has_pairs_;
  Budget& budget_;
  aggregate::StateLayout layout_;  // A state is the number of the first piece that had the key, from 1.
  aggregate::Table table_;
  size_t memory_a_piece_ = 0;
  size_t pieces_begun_ = 0;
  size_t bytes_ = 0;
  size_t key_bytes_ = 0;
  size_t seen_ = 0;
  size_t rejected_ = 0;
};

}  // namespace tallyho::engine
