#include "aggregate/sieve.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace tallyho::aggregate {
namespace {

// Keys below the leaders join the tallies, so the leaders must reach well past the Nth.
constexpr size_t leader_count(size_t top) { return 8 * top + 256; }

}  // namespace

void Sketch::add(const Entries& entries, const Hashes& hashes, Picks picks) {
  for (const size_t i : picks) add(hashes[i], entries.counts == nullptr ? 1 : entries.counts[i]);
}

void Sketch::add(const Sketch& other) {
  for (size_t bucket = 0; bucket < bucket_of_.size(); ++bucket) {
    add_to_bucket(bucket, other.tallies()[bucket]);
  }
}

// The heap starts as N zeros.
void NthCount::offer(uint64_t count) {
  if (count <= value()) return;
  const std::span<uint64_t> heap = heap_.as<uint64_t>().first(n_);
  std::pop_heap(heap.begin(), heap.end(), std::greater());
  heap.back() = count;
  std::push_heap(heap.begin(), heap.end(), std::greater());
}

void NthCount::offer(const Entries& entries) {
  for (size_t i = 0; i < entries.size(); ++i) offer(entries[i].count);
}

Sieve::Sieve(size_t top, size_t buckets, uint64_t patience, const Hasher& hasher, Budget& budget)
    : top_(top), buckets_(buckets), patience_(patience), hasher_(hasher), budget_(budget) {}

size_t Sieve::working_memory(size_t top, size_t buckets) {
  return buckets * sizeof(uint32_t) + (leader_count(top) + top) * sizeof(uint64_t) + 2 * Block::page_size();
}

bool Sieve::has_leaders(size_t leaders, const Table& table, double miss_rate) const {
  NthCount nth(leaders, budget_);
  double total = 0;
  std::array<double, 4> keys_seen_times{};
  FunctionSink survey([&](const Entries& entries) {
    nth.offer(entries);
    for (const uint64_t count : std::span(entries.counts, entries.size())) {
      total += static_cast<double>(count);
      ++keys_seen_times[std::min<uint64_t>(count, 3)];
    }
  });
  table.send(survey);
  // Flat data has leaders too, by chance. The rare keys tell what chance can do.
  const double typical = std::min(total / static_cast<double>(table.size() + 1),
                                  2 * (keys_seen_times[2] + 1) / (keys_seen_times[1] + 1));
  const double by_chance = typical + 5 * std::sqrt(typical) + 3;
  const double in_a_bucket = total * miss_rate / static_cast<double>(buckets_);
  return static_cast<double>(nth.value()) > std::max(by_chance, 2 * in_a_bucket);
}

Picks Sieve::survivors(std::span<const uint64_t> hashes, std::span<uint16_t, kBatchSize> indexes) const {
  Picks left = pick_first(hashes.size());
  for (const Mesh& mesh : meshes_) {
    size_t count = 0;
    for (const uint16_t i : left) {
      indexes[count] = i;
      count += mesh.open[mesh.bucket_of(hashes[i])] ? 1 : 0;
    }
    left = indexes.first(count);
  }
  return left;
}

// Takes the leaders of `table` out of every part. A key's count is exact unless a part turned it away.
void Sieve::send_exact_leaders(const Table& table, std::span<const Part> parts, Sketch& inexact,
                               EntrySink& sink) const {
  NthCount weakest(leader_count(top_), budget_);
  FunctionSink find_weakest([&](const Entries& entries) { weakest.offer(entries); });
  table.send(find_weakest);

  Batcher exact(sink, 0);
  FunctionSink gather([&](const Entries& entries) {
    for (size_t i = 0; i < entries.size(); ++i) {
      if (entries.counts[i] <= weakest.value()) continue;
      const std::string_view key = entries.keys[i];
      const uint64_t hash = hasher_(key);
      uint64_t count = 0;
      bool is_exact = true;
      for (const Part& part : parts) {
        const std::optional<uint64_t> taken = part.table.take_count(key);
        count += taken.value_or(0);
        is_exact &= taken || !part.sketch.has_seen(hash);
      }
      is_exact ? exact.push({key, count}) : inexact.add(hash, count);
    }
  });
  table.send(gather);
  exact.flush();
}

bool Sieve::conclude(std::span<const Part> parts, EntrySink& sink) {
  Mesh mesh{bucket_spread(), std::vector<bool>(buckets_)};
  NthCount nth = make_nth_count();
  FunctionSink note_leaders([&](const Entries& entries) {
    for (size_t i = 0; i < entries.size(); ++i) {
      // Whatever is above the Nth so far may stay in the top, and must then be counted again.
      if (entries.counts[i] >= nth.value()) mesh.open[mesh.bucket_of(hasher_(entries.keys[i]))] = true;
      nth.offer(entries.counts[i]);
    }
    sink.add(entries);
  });
  Sketch& rest = parts[0].sketch;
  for (const Part& part : parts) send_exact_leaders(part.table, parts, rest, note_leaders);

  FunctionSink tally([&](const Entries& entries) {
    Hashes hashes;
    hasher_(entries.keys, hashes);
    rest.add(entries, hashes, pick_all(entries));
  });
  for (const Part& part : parts) part.table.send(tally);
  for (const Part& part : parts.subspan(1)) rest.add(part.sketch);

  const std::span<const uint32_t> tallies = rest.tallies();
  const auto buckets_reaching = [&](uint64_t level) {
    return static_cast<size_t>(std::ranges::count_if(
        tallies, [&](uint32_t each) { return each >= std::min<uint64_t>(level, Sketch::kSaturated); }));
  };
  uint64_t level = std::max<uint64_t>(nth.value(), 1);
  if (buckets_reaching(level) == 0) return conclude(nth.value());

  // Where the true leaders came too late for the tables, guess that they are in the heaviest buckets.
  const size_t most_open =
      buckets_reaching(level) <= buckets_ / 16 ? buckets_ : std::min(leader_count(top_), buckets_ / 16);
  while (buckets_reaching(level) > most_open && level < Sketch::kSaturated) level += level / 8 + 1;
  if (level > nth.value() && buckets_reaching(level) < top_ / 2) {
    give_up();
    return false;
  }
  for (size_t bucket = 0; bucket < buckets_; ++bucket) {
    if (tallies[bucket] >= std::min<uint64_t>(level, Sketch::kSaturated)) mesh.open[bucket] = true;
  }
  meshes_.push_back(std::move(mesh));
  ruled_out_below_ = std::max(ruled_out_below_, level);
  return false;
}

bool Sieve::conclude(uint64_t nth_count) {
  if (nth_count >= ruled_out_below_) return true;
  give_up();
  return false;
}

void Sieve::give_up() {
  meshes_.clear();
  ruled_out_below_ = 0;
  given_up_ = true;
}

}  // namespace tallyho::aggregate
