#include "saved/shard_set.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"

namespace tallyho::saved {
namespace {

bool has_gaps(const ShardSet& set) {
  return std::ranges::any_of(set.steps, [](const auto& step) { return step.first.number != 0; });
}

// The number of different shards in a set of one count. Fails if some are held more often than others.
uint64_t shards_held(const ShardSet& set) {
  uint64_t held = 0;
  uint64_t times = 0;
  std::optional<std::pair<uint32_t, uint64_t>> first;
  for (const auto& [shard, step] : set.steps) {
    const uint32_t from_here = shard.count - shard.number;
    if (times != 0) held -= from_here;
    times += step;
    if (times == 0) continue;
    held += from_here;
    if (!first) first = {shard.number, times};
    if (const auto [number, usual] = *first; times != usual) {
      fail("the saved shards do not form whole sets of ", shard.count, ": the inputs hold ", usual,
           " of shard ", number, " but ", times, " of shard ", shard.number,
           "; one is missing or given twice");
    }
  }
  return held;
}

}  // namespace

ShardSet ShardSet::of(Shard shard, uint64_t seal) {
  ShardSet set{{{shard, 1}}, seal};
  if (++shard.number < shard.count) set.steps.emplace(shard, -uint64_t{1});
  return set;
}

void ShardSet::add(const ShardSet& other) {
  for (const auto& [shard, step] : other.steps) {
    steps[shard] += step;
    if (steps[shard] == 0) steps.erase(shard);
  }
  seal += other.seal;
}

bool ShardSet::is_whole() const { return seal == 0 && !has_gaps(*this); }

void ShardSet::judge(std::vector<std::string>& notes) const {
  if (is_whole()) return;
  if (steps.empty()) {
    notes.emplace_back(
        "the saved shards are not a whole set: some are missing, repeated or from another save");
    return;
  }
  if (!has_gaps(*this)) {
    fail("the saved shards are a mix from different saves, as an interrupted --save leaves; save them again");
  }
  const uint32_t fewest = steps.begin()->first.count;
  const uint32_t most = steps.rbegin()->first.count;
  if (fewest != most) {
    fail("the saved shards are from sets of ", fewest, " and of ", most,
         ", which are not all whole; remove those that are left from an earlier --save");
  }
  notes.push_back(concat("the inputs hold only ", shards_held(*this), " of ", most,
                         " shards, so the keys of the others are missing"));
}

void Lineage::add(const Lineage& other) {
  shards.add(other.shards);
  earlier.add(other.earlier);
}

Lineage Lineage::unsettled() const {
  return {shards.is_whole() ? ShardSet{} : shards, earlier.is_whole() ? ShardSet{} : earlier};
}

void Lineage::judge(std::vector<std::string>& notes) const {
  shards.judge(notes);
  earlier.judge(notes);
}

}  // namespace tallyho::saved
