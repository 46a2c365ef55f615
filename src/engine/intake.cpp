#include "engine/intake.hpp"

#include <numeric>

#include "spill/run.hpp"

namespace tallyho::engine {

Intake::Intake(Overflow& overflow, spill::Sorter::Lane* sorter, const aggregate::Sieve* sieve,
               SketchPolicy& sketching)
    : overflow_(overflow),
      sorter_(sorter),
      sieve_(sieve),
      sketching_(sketching),
      front_(overflow.layout, overflow.workspace.hasher, overflow.shares.first_front,
             overflow.workspace.budget),
      policy_(overflow.shares.front_keys),
      next_look_at_skew_(sketching.first_look()) {
  if (!overflow.shares.in_turn) front_.limit_keys(policy_.key_limit());
}

void Intake::add(const Entries& entries) {
  aggregate::Outcome outcome;
  if (sieve_ == nullptr) return count(entries, outcome);

  const std::span hashes(outcome.hashes.data(), entries.size());
  if (sieve_->counts_digests()) {
    overflow_.workspace.hasher(entries.keys, outcome.hashes);
    count_digests(hashes, entries.counts);
  } else if (sieve_->has_meshes()) {
    overflow_.workspace.hasher(entries.keys, outcome.hashes);
    aggregate::FunctionSink count_survivors([this](const Entries& survivors) {
      aggregate::Outcome of_survivors;
      count(survivors, of_survivors);
    });
    send_picks(entries, sieve_->survivors(entries, outcome.hashes, outcome.indexes), count_survivors);
  } else {
    count(entries, outcome);
  }
  fingerprint_ = std::reduce(hashes.begin(), hashes.end(), fingerprint_);
}

void Intake::count_digests(std::span<const uint64_t> hashes, const uint64_t* counts) {
  std::array<uint64_t, kBatchSize + kPadding / sizeof(uint64_t)> padded{};
  std::array<std::string_view, kBatchSize> digests;
  for (size_t i = 0; i < hashes.size(); ++i) {
    digests[i] = {reinterpret_cast<const char*>(&(padded[i] = hashes[i])), sizeof(uint64_t)};
  }
  aggregate::Outcome outcome;
  count({{digests.data(), hashes.size()}, counts}, outcome);
}

void Intake::count(const Entries& entries, aggregate::Outcome& outcome) {
  if (!awaits_full_front() && policy_.passes_by(entries.size())) {
    overflow_.workspace.hasher(entries.keys, outcome.hashes);
    return turn_away(entries, outcome.hashes, pick_all(entries));
  }
  // A front that has all the memory has no key limit.
  const bool has_key_limit = scatter_ || !overflow_.shares.in_turn;
  if (has_key_limit && !awaits_full_front() && policy_.grows_for(entries.size(), front_.size())) {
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

bool Intake::awaits_full_front() const {
  return sketching_.awaits_full_front(bytes_overflowed(), next_look_at_skew_);
}

// Each thread stops taking new keys only when its own front is full, by when it has the frequent ones.
void Intake::consider_sketching() {
  if (sketch_ || !awaits_full_front()) return;
  if (!sketching_.has_chosen_sketch()) {
    next_look_at_skew_ = sketching_.look(front_, policy_.miss_rate(), bytes_overflowed());
  }
  if (sketching_.has_chosen_sketch()) start_sketching();
}

void Intake::turn_away(const Entries& entries, const aggregate::Hashes& hashes, aggregate::Picks picks) {
  overflowed_ = true;
  if (sketch_) {
    sketch_->add(entries, hashes, picks);
  } else if (sorter_ != nullptr) {
    for (const size_t i : picks) sorter_->add(entries[i]);
  } else {
    scatter().add(entries, hashes, picks);
    overflow_.fold_if_due(*scatter_, *folder_);
  }
}

spill::Scatter& Intake::scatter() {
  if (!scatter_ && overflow_.shares.in_turn) give_buffers_their_turn();
  if (!scatter_) {
    scatter_.emplace(overflow_.partitions, overflow_.codec, overflow_.shares.buffers, overflow_.workspace);
  }
  if (!folder_) {
    folder_.emplace(overflow_.layout, overflow_.shares.folding, overflow_.pool, overflow_.workspace);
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
  if (sorter_ != nullptr) {
    front_.send(*sorter_);
  } else {
    aggregate::FunctionSink folding([&, &to_partitions = scatter()](const Entries& entries) {
      to_partitions.add(entries);
      overflow_.fold_if_due(to_partitions, *folder_);
    });
    front_.send(folding);
  }
  front_.clear();
}

void Intake::close() {
  if (front_.size() != 0) empty_front();
  folder_.reset();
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
    sketch_.emplace(sieve_->make_sketch());
  }
  return *sketch_;
}

void Intake::take_back(const Entries& entries) {
  aggregate::Outcome outcome;
  front_.add(entries, outcome);
  sketch_->add(entries, outcome.hashes, outcome.rejected());
}

}  // namespace tallyho::engine
