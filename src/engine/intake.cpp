#include "engine/intake.hpp"

#include <numeric>

#include "spill/run.hpp"

namespace tallyho::engine {
namespace {

using aggregate::FunctionSink;
using Course = Overflow::Course;

// In bytes that one thread has sent to the partitions.
uint64_t near_the_disk(const Overflow& overflow) {
  return overflow.shares.pages / (4 * overflow.shares.lanes);
}

uint64_t first_look_at_skew(const Overflow& overflow) {
  return overflow.sieve == nullptr ? 0 : std::min(near_the_disk(overflow), overflow.sieve->patience());
}

}  // namespace

Intake::Intake(Overflow& overflow, size_t lane)
    : overflow_(overflow),
      lane_(lane),
      front_(overflow.layout, overflow.workspace.hasher, overflow.shares.first_front,
             overflow.workspace.budget),
      policy_(overflow.shares.front_keys),
      next_look_at_skew_(first_look_at_skew(overflow)) {
  if (!overflow.shares.in_turn) front_.limit_keys(policy_.key_limit());
}

void Intake::add(const Entries& entries) {
  aggregate::Outcome outcome;
  const aggregate::Sieve* const sieve = overflow_.sieve;
  if (sieve != nullptr && sieve->has_meshes()) {
    overflow_.workspace.hasher(entries.keys, outcome.hashes);
    FunctionSink count_survivors([this](const Entries& survivors) {
      aggregate::Outcome of_survivors;
      count(survivors, of_survivors);
    });
    send_picks(entries, sieve->survivors(std::span(outcome.hashes).first(entries.size()), outcome.indexes),
               count_survivors);
  } else {
    count(entries, outcome);
  }
  if (sieve != nullptr) {
    fingerprint_ = std::reduce(outcome.hashes.data(), outcome.hashes.data() + entries.size(), fingerprint_);
  }
}

void Intake::count(const Entries& entries, aggregate::Outcome& outcome) {
  if (!awaits_full_front() && policy_.passes_by(entries.size())) {
    overflow_.workspace.hasher(entries.keys, outcome.hashes);
    return turn_away(entries, outcome.hashes, pick_all(entries));
  }
  if (may_grow_front() && policy_.grows_for(entries.size(), front_.size())) {
    front_.limit_keys(policy_.key_limit());
  }
  front_.add(entries, outcome);
  const aggregate::Picks rejected = outcome.rejected();
  policy_.observe(entries.size(), rejected.size());
  if (rejected.empty()) return;
  consider_sketching();
  turn_away(entries, outcome.hashes, rejected);
  if (!sketch_ && policy_.is_stale(front_.size())) empty_front();
}

uint64_t Intake::bytes_overflowed() const { return scatter_ ? scatter_->bytes_flushed() : 0; }

// Whether a sketch, or the decision on one, is to follow as soon as the front is full.
bool Intake::awaits_full_front() const {
  const Course course = overflow_.course.load(std::memory_order_relaxed);
  return course == Course::sketch ||
         (course == Course::undecided && bytes_overflowed() >= next_look_at_skew_);
}

// A front that has all the memory has no key limit.
bool Intake::may_grow_front() const {
  return !awaits_full_front() && (scatter_ || !overflow_.shares.in_turn);
}

// Each thread stops taking new keys only when its own front is full, by when it has the frequent ones.
void Intake::consider_sketching() {
  if (sketch_ || !awaits_full_front()) return;
  if (overflow_.course == Course::undecided) {
    const uint64_t overflowed = bytes_overflowed();
    next_look_at_skew_ = 2 * overflowed + kMiB;
    const bool is_last_chance = overflowed >= near_the_disk(overflow_);
    const bool skewed = (is_last_chance && overflow_.sieve->expects_skew()) ||
                        overflow_.sieve->looks_skewed(front_, policy_.miss_rate());
    if (skewed || overflow_.shares.pages == 0 || overflow_.partitions.any_on_disk()) {
      Course undecided = Course::undecided;
      overflow_.course.compare_exchange_strong(undecided, skewed ? Course::sketch : Course::keep);
    }
  }
  if (overflow_.course == Course::sketch) start_sketching();
}

void Intake::turn_away(const Entries& entries, const aggregate::Hashes& hashes, aggregate::Picks picks) {
  overflowed_ = true;
  if (sketch_) {
    sketch_->add(entries, hashes, picks);
  } else if (overflow_.sorter) {
    for (const size_t i : picks) overflow_.sorter->lane(lane_).add(entries[i]);
  } else {
    scatter().add(entries, hashes, picks);
    fold_if_due();
  }
}

spill::Scatter& Intake::scatter() {
  if (!scatter_ && overflow_.shares.in_turn) give_buffers_their_turn();
  if (!scatter_) {
    scatter_.emplace(overflow_.partitions, overflow_.codec, overflow_.shares.buffers, overflow_.workspace);
  }
  return *scatter_;
}

// The full front waits on disk while its memory changes hands, and then follows the other keys.
void Intake::give_buffers_their_turn() {
  spill::Workspace& workspace = overflow_.workspace;
  spill::SpillFile parked(workspace.temp);
  {
    spill::RunWriter writer(parked, overflow_.codec, 8 * kKiB, workspace.budget);
    front_.send(writer);
    writer.flush();
  }
  front_.reset(overflow_.shares.front);
  front_.limit_keys(policy_.key_limit());
  // The reader stands in the small front's place, and takes from the buffers what that lacks.
  const Shares& shares = overflow_.shares;
  const size_t reader_memory = spill::EntryReader::memory(overflow_.codec, 8 * kKiB, front_.longest_key());
  const size_t lack = std::min(reader_memory - std::min(reader_memory, shares.front), shares.buffers / 2);
  scatter_.emplace(overflow_.partitions, overflow_.codec, shares.buffers - lack, workspace);
  spill::RunSource source(parked);
  spill::EntryReader reader(overflow_.codec, 8 * kKiB, front_.longest_key(), workspace.budget);
  reader.open(source);
  reader.send_all(*scatter_);
}

void Intake::empty_front() {
  EntrySink& sink = overflow_.sorter ? static_cast<EntrySink&>(overflow_.sorter->lane(lane_)) : scatter();
  front_.send(sink);
  front_.clear();
}

void Intake::fold_if_due() {
  const auto [partition, size] = scatter_->take_largest();
  if (!overflow_.fold_policy.is_due(partition, size)) return;
  if (!folder_) {
    folder_.emplace(overflow_.layout, overflow_.shares.folding, overflow_.pool, overflow_.workspace);
  }
  const uint64_t flushed_before = scatter_->bytes_flushed();
  if (!folder_->fold(overflow_.partitions, partition, *scatter_)) return;
  scatter_->flush(partition);
  overflow_.fold_policy.folded(partition, scatter_->bytes_flushed() - flushed_before);
  scatter_->take_largest();
}

void Intake::close() {
  folder_.reset();
  if (front_.size() != 0) empty_front();
  front_.reset(0);
  if (scatter_) scatter_->flush();
  scatter_.reset();
}

aggregate::Sketch& Intake::start_sketching() {
  if (!sketch_) {
    front_.limit_keys(0);
    if (scatter_) scatter_->flush();
    scatter_.reset();
    folder_.reset();
    sketch_.emplace(overflow_.sieve->make_sketch());
  }
  return *sketch_;
}

void Intake::take_back(const Entries& entries) {
  aggregate::Outcome outcome;
  front_.add(entries, outcome);
  sketch_->add(entries, outcome.hashes, outcome.rejected());
}

}  // namespace tallyho::engine
