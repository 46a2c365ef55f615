#pragma once

#include <optional>

#include "engine/front_policy.hpp"
#include "engine/sketch_policy.hpp"
#include "spill/key_counter.hpp"

namespace tallyho::engine {

using aggregate::Entries;
using aggregate::EntrySink;

// One thread's part of an aggregator: a front table for the frequent keys, and the way to the overflow.
class alignas(64) Intake final : public EntrySink {
 public:
  // The sieve may be null. With a sorter, keys go there in place of the partitions.
  Intake(Overflow& overflow, spill::Sorter::Lane* sorter, const aggregate::Sieve* sieve,
         SketchPolicy& sketching);

  void add(const Entries& entries) override;

  aggregate::Table& front() { return front_; }
  bool has_overflowed() const { return overflowed_; }
  // Equal for two passes over the same keys.
  uint64_t fingerprint() const { return fingerprint_; }

  // Sends all that it holds to the overflow, and frees its memory.
  void close();

  // From now on, the front takes no new keys, and the others are only tallied. Frees the other buffers.
  aggregate::Sketch& start_sketching();
  // Takes entries that had gone to the partitions before that.
  void take_back(const Entries& entries);

 private:
  void count(const Entries& entries, aggregate::Outcome& outcome);
  void count_digests(std::span<const uint64_t> hashes, const uint64_t* counts);
  void turn_away(const Entries& entries, const aggregate::Hashes& hashes, aggregate::Picks picks);
  uint64_t bytes_overflowed() const;
  bool awaits_full_front() const;
  void consider_sketching();
  spill::Scatter& scatter();
  void give_buffers_their_turn();
  void empty_front();

  Overflow& overflow_;
  spill::Sorter::Lane* sorter_;
  const aggregate::Sieve* sieve_;
  SketchPolicy& sketching_;
  aggregate::Table front_;
  FrontPolicy policy_;
  std::optional<spill::Scatter> scatter_;
  std::optional<spill::KeyCounter> folder_;
  std::optional<aggregate::Sketch> sketch_;
  uint64_t next_look_at_skew_;  // In bytes sent to the partitions.
  uint64_t fingerprint_ = 0;
  bool overflowed_ = false;
};

}  // namespace tallyho::engine
