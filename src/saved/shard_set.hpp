// Which shards a result was made of, so that the last merge can tell whether they belong together.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tallyho::saved {

struct Shard {
  uint32_t count = 0;  // How many its save wrote.
  uint32_t number = 0;

  auto operator<=>(const Shard&) const = default;  // NOLINT(modernize-use-nullptr): misfires on <=>.
};

// Sets add up in any order. All their arithmetic is modulo 2^64.
struct ShardSet {
  // How many more times a shard is held than the one before it, where that is not 0. So a set of any size is
  // small while it has few gaps.
  std::map<Shard, uint64_t> steps;
  // The sum of the shards' seals. Those of one save add up to 0. Shards of version 1 have a seal but no
  // steps.
  uint64_t seal = 0;

  static ShardSet of(Shard shard, uint64_t seal);

  void add(const ShardSet& other);
  // Whether it holds all the shards of some saves, and no more.
  bool is_whole() const;
  // Fails unless it is whole or holds the same shards of every save; then it adds a note of what is missing.
  void judge(std::vector<std::string>& notes) const;
};

struct Lineage {
  ShardSet shards;
  // The shards that were merged and split again to make `shards`.
  ShardSet earlier;

  void add(const Lineage& other);
  bool is_whole() const { return shards.is_whole() && earlier.is_whole(); }
  // Without the sets that are whole, which a saved result does not record.
  Lineage unsettled() const;
  void judge(std::vector<std::string>& notes) const;
};

}  // namespace tallyho::saved
