#include "rank/ranker.hpp"

#include <algorithm>

#include "rank/top_heaps.hpp"
#include "values/key.hpp"

namespace tallyho::rank {
namespace {

// No ordered number starts with it.
constexpr char kUnrankedByte = '\xFF';
// The memory of a heap's element, with its key and its share of the elements that were displaced.
constexpr size_t kCostOfACandidate = 256;

char* copy_inverted(char* to, std::string_view bytes) {
  return std::ranges::transform(bytes, to, std::bit_not<char>()).out;
}

std::string_view group_of(std::string_view key, const Ordering& ordering) {
  return ordering.has_groups() ? first_key_field(key) : key.substr(0, 0);
}

std::string_view sort_key(const Entry& entry, const Ordering& ordering, Arena& arena) {
  const std::string_view group = group_of(entry.key, ordering);
  const std::string_view rest = entry.key.substr(group.size());
  // All of it is built in one place, since a small budget has no room for more copies of a long key.
  const size_t longest_rest = ordering.keys_descend() ? 2 * (rest.size() + 1) : rest.size();
  char* const start = arena.reserve(group.size() + kLongestOrdered + longest_rest);
  char* end = copy_padded(start, group);
  if (const Decimal rank = ordering.rank(entry); rank == Ordering::kUnranked) {
    *end++ = kUnrankedByte;
  } else {
    end = write_ordered(end, rank);
  }
  if (!ordering.keys_descend()) return arena.commit(copy_padded(end, rest));
  // Inverted bytes sort in reverse, but a prefix would still come first. An end mark prevents that.
  arena.commit(end);
  return {start, copy_inverted(end, join_key(std::array{rest, kMissing}, arena))};
}

std::string_view original_key(std::string_view key, const Ordering& ordering, Arena& arena) {
  const std::string_view group = group_of(key, ordering);
  std::string_view rest = key.substr(group.size());
  rest.remove_prefix(rest[0] == kUnrankedByte ? 1 : ordered_size(rest));
  if (ordering.keys_descend()) {
    std::array<std::string_view, 2> fields;
    split_key(arena.commit(copy_inverted(arena.reserve(rest.size()), rest)), fields, arena);
    rest = fields[0];
  }
  if (group.empty()) return rest;
  return arena.commit(copy_padded(copy_padded(arena.reserve(group.size() + rest.size()), group), rest));
}

bool uses_heaps(const Ordering& ordering, size_t memory) {
  return ordering.top() <= memory / kCostOfACandidate;
}

}  // namespace

class Ranker::Local final : public EntrySink {
 public:
  Local(const Ordering& ordering, spill::Sorter::Local& sorter, size_t heap_memory, Budget& budget)
      : ordering_(ordering),
        sorter_(sorter),
        heap_memory_(heap_memory),
        heaps_(ordering, budget),
        scratch_(budget) {}

  void add(const Entries& entries) override {
    keys_seen_ += entries.size();
    if (ordering_.measures().size() != 0) {
      for (size_t i = 0; i < entries.size(); ++i) ordering_.check(entries[i]);
    }
    const bool by_count = ordering_.is_by_highest_count();
    for (size_t i = 0; i < entries.size(); ++i) {
      const Entry entry = entries[i];
      if (!(by_count && entry.count < heaps_.weakest_count()) && ordering_.is_frequent_enough(entry)) {
        keep(entry);
      }
    }
  }

  void finish() {
    flush_heaps();
    heaps_.release();
    scratch_.release();
  }

  uint64_t keys_seen() const { return keys_seen_; }

 private:
  void keep(const Entry& entry) {
    if (heap_memory_ == 0) return sort(entry);
    heaps_.offer(entry, ordering_.rank(entry));
    // Half is kept free, since the next offer may grow the arena by half and double a heap.
    if (heaps_.memory_used() > heap_memory_ / 2) flush_heaps();
  }

  void flush_heaps() {
    FunctionSink to_sorter([this](const Entries& entries) {
      for (size_t i = 0; i < entries.size(); ++i) sort(entries[i]);
    });
    heaps_.flush(to_sorter);
  }

  void sort(const Entry& entry) {
    if (scratch_.used() > kKiB) scratch_.clear();
    sorter_.add({sort_key(entry, ordering_, scratch_), entry.count, entry.state});
  }

  const Ordering& ordering_;
  spill::Sorter::Local& sorter_;
  size_t heap_memory_;
  TopHeaps heaps_;
  Arena scratch_;
  uint64_t keys_seen_ = 0;
};

Ranker::Ranker(const Ordering& ordering, size_t threads, size_t memory, spill::Workspace& workspace)
    : ordering_(ordering), workspace_(workspace) {
  if (ordering.has_surprise()) {
    scorer_.emplace(ordering, threads, memory / 2, workspace);
  } else {
    open(threads, memory);
  }
}

void Ranker::open(size_t threads, size_t memory) {
  const size_t heap_memory = uses_heaps(ordering_, memory / threads / 2) ? memory / threads / 2 : 0;
  spill::Sorter& sorter =
      sorter_.emplace(ordering_.layout(), threads, heap_memory != 0 ? memory / 2 : memory, workspace_);
  for (size_t i = 0; i < threads; ++i) {
    locals_.push_back(std::make_unique<Local>(ordering_, sorter.local(i), heap_memory, workspace_.budget));
    sinks_.push_back(locals_.back().get());
  }
}

void Ranker::rank_scored_entries() {
  scorer_->close();
  const size_t available = workspace_.budget.available();
  open(1, available / 8 * 3);
  scorer_->drain(*sinks_[0], available / 4);
  scorer_.reset();
}

Ranker::~Ranker() = default;

std::unique_ptr<Ranker> Ranker::of(counting::Aggregation& source, const Ordering& ordering,
                                   spill::Workspace& workspace, Summary& summary) {
  using Coverage = counting::Aggregation::Coverage;
  const counting::DrainPlan plan = source.finish([&](size_t memory) {
    return !ordering.has_groups() && !ordering.has_surprise() && uses_heaps(ordering, memory / 2);
  });
  auto ranker = std::make_unique<Ranker>(ordering, plan.threads, plan.consumer_memory, workspace);
  const Coverage coverage = source.drain(ranker->sinks());
  summary.strategy = source.method();
  if (coverage == Coverage::all_keys) summary.distinct = ranker->keys_seen();
  return coverage == Coverage::unproved ? nullptr : std::move(ranker);
}

uint64_t Ranker::keys_seen() const {
  if (scorer_) return scorer_->keys_seen();
  uint64_t keys = 0;
  for (const auto& local : locals_) keys += local->keys_seen();
  return keys;
}

void Ranker::drain(EntrySink& sink) {
  if (scorer_) rank_scored_entries();
  for (const auto& local : locals_) local->finish();
  spill::Sorter& sorter = sorter_.value();
  sorter.close();
  workspace_.monitor.begin(Progress::Phase::ordering, sorter.size_in_bytes());

  Arena scratch(workspace_.budget);
  Arena group_memory(workspace_.budget);
  std::string_view group;
  uint64_t shown_in_group = 0;
  FunctionSink top_of_each_group([&](const Entries& entries) {
    Batcher batcher(sink, ordering_.layout().words(), &scratch);
    for (size_t i = 0; i < entries.size(); ++i) {
      Entry entry = entries[i];
      if (!entry.key.starts_with(group) || (group.empty() && ordering_.has_groups())) {
        group_memory.clear();
        group = group_memory.copy(first_key_field(entry.key));
        shown_in_group = 0;
      }
      if (shown_in_group++ >= ordering_.top()) continue;
      batcher.make_room();
      entry.key = original_key(entry.key, ordering_, scratch);
      batcher.append(entry);
    }
    batcher.flush();
  });
  const size_t available = workspace_.budget.available();
  const size_t for_copies_of_keys = 5 * sorter.longest_key() + 48 * kKiB;
  sorter.drain(top_of_each_group, available - std::min(available / 2, for_copies_of_keys));
}

}  // namespace tallyho::rank
