#include "engine/shares.hpp"

#include <algorithm>

#include "spill/partition_counter.hpp"

namespace tallyho::engine {

Shares Shares::of(Strategy strategy, size_t lanes, size_t memory, size_t sieve_memory) {
  // For the list of partitions, which grows with the memory; and again for the buffer that parks a front.
  const size_t bookkeeping = std::clamp(memory / 64, 8 * kKiB, 64 * kKiB);
  const size_t lane = memory / lanes - std::min(memory / lanes / 2, sieve_memory + bookkeeping / lanes);
  // Beyond this a front table leaves the cache, and many threads would hold many copies of the same keys.
  const size_t front_keys =
      std::clamp<size_t>(kMiB / lanes, 16 * kKiB, strategy == Strategy::hash ? 64 * kKiB : 256 * kKiB);

  if (strategy == Strategy::sort) {
    return {.lanes = lanes,
            .first_front = lane / 8,
            .front = lane / 8,
            .front_keys = front_keys,
            .fan_out = 1,
            .sorter = lanes * (lane - lane / 8)};
  }
  if (strategy == Strategy::partition || memory < kRoomy) {
    // The small front stands in a sketch's place, or beside the buffers.
    const size_t whole_lane = memory / lanes - bookkeeping;
    const size_t front = whole_lane / 10;
    const size_t buffers = std::min(whole_lane - front, std::max(32 * kMiB / lanes, 2 * kMiB));
    const bool in_turn = strategy != Strategy::partition;
    return {.lanes = lanes,
            .in_turn = in_turn,
            .first_front = in_turn ? lane - bookkeeping : front,
            .front = front,
            .front_keys = front_keys,
            .buffers = buffers,
            .fan_out = spill::PartitionCounter::fan_out(buffers)};
  }
  const size_t own = std::min(lane / 2, std::max(512 * kMiB / lanes, 32 * kMiB));
  const size_t pages = std::min(lanes * (lane - own), memory / 4 * 3);
  const size_t fan_out = std::min<size_t>(pages / (128 * kKiB), 512);
  const size_t buffers = std::min(own / 8, fan_out * (lanes <= 8 ? 2 * kKiB : kKiB));
  return {.lanes = lanes,
          .first_front = own / 2,
          .front = own / 2,
          .front_keys = front_keys,
          .buffers = buffers,
          .folding = own / 2 - buffers,
          .fan_out = std::max<size_t>(fan_out, 2),
          .pages = pages};
}

Shares Shares::for_lists(size_t lanes, size_t memory) {
  if (memory >= kRoomy) {
    Shares shares = of(Strategy::automatic, lanes, memory, 0);
    shares.folding -= std::min(shares.folding, shares.front / 8);  // For the bundles that are being made.
    // Longer lists would cost more in cache misses than they save in keys.
    shares.front = std::min(shares.front, 128 * kMiB);
    // Lists of values shrink less than lists of keys.
    shares.smallest_fold *= 16;
    return shares;
  }
  const size_t lane = memory / lanes;
  const size_t front = lane / 2;
  const size_t buffers = lane / 3;
  return {.lanes = lanes,
          .front = front,
          .buffers = buffers,
          .fan_out = spill::PartitionCounter::fan_out(2 * buffers)};
}

}  // namespace tallyho::engine
