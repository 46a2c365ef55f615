#pragma once

#include <atomic>
#include <optional>

#include "aggregate/sieve.hpp"
#include "engine/fold_policy.hpp"
#include "spill/partitions.hpp"
#include "spill/sorter.hpp"

namespace tallyho::engine {

// How an aggregator divides its memory. Unless it says otherwise, a figure is for each thread.
struct Shares {
  size_t lanes = 1;
  // With little memory, the front table and the partitions' buffers have it in turn, and there are no pages.
  bool in_turn = false;
  size_t first_front = 0;  // Until the buffers' turn.
  size_t front = 0;
  size_t front_keys = 0;
  size_t buffers = 0;
  size_t folding = 0;
  size_t fan_out = 0;  // For all.
  size_t pages = 0;    // For all.
  size_t sorter = 0;   // For all.

  static Shares of(Strategy strategy, size_t lanes, size_t memory, size_t sieve_memory);
  // The least with which partitions are kept in memory.
  static constexpr size_t kRoomy = 16 * kMiB;
};

// Where keys go that find no room in a front table: the part of an aggregator that its threads share.
struct Overflow {
  enum class Course : uint8_t { undecided, sketch, keep };

  Overflow(const aggregate::StateLayout& state_layout, Strategy strategy, size_t lanes, size_t memory,
           spill::Workspace& run_workspace, aggregate::Sieve* run_sieve);

  const aggregate::StateLayout& layout;
  const spill::EntryCodec codec;
  spill::Workspace& workspace;
  aggregate::Sieve* const sieve;
  const Shares shares;

  std::atomic<Course> course;
  spill::PagePool pool;
  spill::Partitions partitions;
  FoldPolicy fold_policy;
  std::optional<spill::Sorter> sorter;  // In place of the partitions.
};

}  // namespace tallyho::engine
