#include "engine/aggregator.hpp"

#include <algorithm>

#include "os/threads.hpp"

namespace tallyho::engine {

using aggregate::FunctionSink;

Aggregator::Aggregator(const aggregate::StateLayout& layout, Strategy strategy, size_t lanes, size_t memory,
                       spill::Workspace& workspace, aggregate::Sieve* sieve)
    : overflow_(layout, strategy, lanes, memory, workspace, sieve),
      always_partition_(strategy == Strategy::partition) {
  for (size_t lane = 0; lane < lanes; ++lane) {
    sinks_.push_back(intakes_.emplace_back(std::make_unique<Intake>(overflow_, lane)).get());
  }
}

void Aggregator::in_parallel(size_t lanes, const std::function<void(size_t)>& task) const {
  os::run_in_parallel(overflow_.workspace.budget.system(), lanes, task);
}

void Aggregator::for_each_partition(size_t lanes, const std::function<void(size_t, size_t)>& task) {
  const size_t count = overflow_.partitions.count();
  std::atomic<size_t> next = 0;
  in_parallel(lanes, [&](size_t lane) {
    try {
      for (size_t partition = next++; partition < count; partition = next++) task(lane, partition);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

Aggregator::Source Aggregator::choose_source() const {
  if (overflow_.sorter) return Source::sorter;
  if (overflow_.course == Overflow::Course::sketch) return Source::sketches;
  size_t keys = 0;
  for (const auto& intake : intakes_) {
    if (intake->has_overflowed() || always_partition_) return Source::partitions;
    keys += intake->front().size();
  }
  // One thread merges fronts, and may have to look a key up in each.
  constexpr size_t kMostLookups = 2 * kMiB;
  return overflow_.shares.in_turn || keys * (intakes_.size() - 1) <= kMostLookups ? Source::fronts
                                                                                  : Source::partitions;
}

size_t Aggregator::longest_key() const {
  size_t longest = overflow_.sorter ? overflow_.sorter->longest_key() : overflow_.partitions.longest_key();
  for (const auto& intake : intakes_) longest = std::max(longest, intake->front().longest_key());
  return longest;
}

Aggregator::Handover Aggregator::close(const std::function<bool(size_t)>& next_needs_little) {
  source_ = choose_source();
  if (source_ == Source::partitions || source_ == Source::sorter) {
    in_parallel(intakes_.size(), [&](size_t lane) { intakes_[lane]->close(); });
  }
  if (source_ == Source::sorter) overflow_.sorter->close();
  if (source_ == Source::partitions && overflow_.partitions.any_on_disk()) {
    for (size_t i = 0; i < overflow_.partitions.count(); ++i) overflow_.partitions.move_to_disk(i);
    overflow_.pool.close();
  }
  if (source_ == Source::sketches) return_partitions_to_fronts();

  // Each lane of the next stage makes copies of a key beside the memory that it is given: in a heap, as the
  // bar, in the steps to a sort key and in a merge, each in an arena that may be half as large again.
  const size_t copies = 10 * longest_key() + 16 * kKiB;
  size_t spare = overflow_.workspace.budget.available() - overflow_.pool.stop_growing();
  const size_t lanes = source_ == Source::partitions
                           ? std::clamp<size_t>(spare / (4 * copies + 512 * kKiB), 1, intakes_.size())
                           : 1;
  spare -= std::min(spare / 2, lanes * copies);
  if (source_ == Source::partitions || (source_ == Source::sorter && overflow_.sorter->is_on_disk())) {
    const size_t little = std::min(spare / 2, std::max(spare / 9, lanes * copies));
    drain_memory_ =
        spare - (next_needs_little(little / lanes / (1 + longest_key() / 128)) ? little : spare / 2);
  }
  return {lanes, spare - drain_memory_};
}

bool Aggregator::drain(aggregate::Lanes sinks) {
  if (source_ == Source::sketches) return drain_sketches(*sinks[0]);
  aggregate::Sieve* const sieve = overflow_.sieve;
  if (sieve == nullptr || !sieve->has_meshes()) {
    drain_all(sinks);
    return true;
  }
  // The meshes may rest on a guess, which the Nth count must bear out.
  aggregate::NthCount nth = sieve->make_nth_count();
  std::mutex mutex;
  const auto watching = [&](EntrySink* sink) {
    return FunctionSink([&, sink](const Entries& entries) {
      sink->add(entries);
      const std::lock_guard lock(mutex);
      nth.offer(entries);
    });
  };
  drain_all(aggregate::Adapters(sinks, watching).lanes());
  return sieve->conclude(nth.value());
}

void Aggregator::drain_all(aggregate::Lanes sinks) {
  Monitor& monitor = overflow_.workspace.monitor;
  if (source_ == Source::sorter) {
    monitor.begin(Progress::Phase::merging, overflow_.sorter->size_in_bytes());
    overflow_.sorter->drain(*sinks[0], drain_memory_);
  } else if (source_ == Source::partitions) {
    monitor.begin(Progress::Phase::merging, overflow_.partitions.total_size());
    drain_partitions(sinks);
  } else {
    drain_fronts(*sinks[0]);
  }
}

// A key is handed on to the next front that has it, and sent from the last. That takes no memory.
void Aggregator::drain_fronts(EntrySink& sink) {
  for (const auto& intake : intakes_) intake->front().limit_keys(0);
  for (size_t lane = 0; lane < intakes_.size(); ++lane) {
    FunctionSink hand_on([&](const Entries& entries) {
      std::array<uint16_t, kBatchSize> left{};
      size_t left_count = entries.size();
      std::ranges::copy(pick_all(entries), left.begin());
      for (const auto& later : std::span(intakes_).subspan(lane + 1)) {
        const std::array<uint16_t, kBatchSize> offered = left;
        const aggregate::Picks picks(offered.data(), std::exchange(left_count, 0));
        size_t done = 0;
        FunctionSink offer([&](const Entries& some) {
          aggregate::Outcome outcome;
          later->front().add(some, outcome);
          for (const size_t i : outcome.rejected()) left[left_count++] = picks[done + i];
          done += some.size();
        });
        send_picks(entries, picks, offer);
      }
      send_picks(entries, {left.data(), left_count}, sink);
    });
    intakes_[lane]->front().send(hand_on);
  }
}

void Aggregator::return_partitions_to_fronts() {
  for (const auto& intake : intakes_) intake->start_sketching();
  if (overflow_.partitions.total_size() == 0) return;
  const size_t longest = overflow_.partitions.longest_key();
  Budget& budget = overflow_.workspace.budget;
  const size_t lanes = std::clamp<size_t>(budget.available() / (2 * longest + 64 * kKiB), 1, intakes_.size());
  std::vector<spill::EntryReader> readers;
  for (size_t lane = 0; lane < lanes; ++lane) {
    readers.emplace_back(overflow_.codec, 32 * kKiB, longest, budget);
  }
  for_each_partition(lanes, [&](size_t lane, size_t partition) {
    FunctionSink take_back([&](const Entries& entries) { intakes_[lane]->take_back(entries); });
    spill::Partitions::Source source(overflow_.partitions, partition);
    readers[lane].open(source);
    readers[lane].send_all(take_back);
  });
  overflow_.pool.close();
}

bool Aggregator::drain_sketches(EntrySink& sink) {
  std::vector<aggregate::Sieve::Part> parts;
  for (const auto& intake : intakes_) parts.push_back({intake->front(), intake->start_sketching()});
  return overflow_.sieve->conclude(parts, sink);
}

void Aggregator::drain_partitions(aggregate::Lanes sinks) {
  std::vector<std::unique_ptr<spill::PartitionCounter>> counters(sinks.size());
  for (auto& counter : counters) {
    counter = std::make_unique<spill::PartitionCounter>(overflow_.layout, drain_memory_ / sinks.size(),
                                                        overflow_.pool, overflow_.workspace);
  }
  for_each_partition(sinks.size(), [&](size_t lane, size_t partition) {
    counters[lane]->count(overflow_.partitions, partition, *sinks[lane]);
  });
}

bool Aggregator::is_complete() const {
  return source_ != Source::sketches && (overflow_.sieve == nullptr || !overflow_.sieve->has_meshes());
}

uint64_t Aggregator::fingerprint() const {
  uint64_t sum = 0;
  for (const auto& intake : intakes_) sum += intake->fingerprint();
  return sum;
}

std::string_view Aggregator::method() const {
  if (source_ == Source::sorter) return "sort";
  if (overflow_.partitions.any_on_disk() || always_partition_) return "partition";
  return is_complete() ? "hash" : "candidates";
}

}  // namespace tallyho::engine
