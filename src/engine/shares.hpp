#pragma once

#include "base/bytes.hpp"
#include "tallyho/options.hpp"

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
  size_t smallest_fold = 64 * kKiB;
  size_t fan_out = 0;  // For all.
  size_t pages = 0;    // For all.
  size_t sorter = 0;   // For all.

  static Shares of(Strategy strategy, size_t lanes, size_t memory, size_t sieve_memory);
  static Shares for_lists(size_t lanes, size_t memory);
  // The least with which partitions are kept in memory.
  static constexpr size_t kRoomy = 16 * kMiB;
};

}  // namespace tallyho::engine
