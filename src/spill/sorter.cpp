#include "spill/sorter.hpp"

#include <algorithm>

#include "os/threads.hpp"
#include "spill/merge.hpp"
#include "spill/run.hpp"

namespace tallyho::spill {
namespace {

size_t write_buffer_size(size_t memory) { return std::clamp(memory / 16, 4 * kKiB, 256 * kKiB); }

// Beside its cursors, a merge holds a write buffer and the keys of one batch.
size_t merge_overhead(size_t memory, size_t longest_key) {
  return write_buffer_size(memory) + longest_key + 16 * kKiB;
}

// What a run costs in bookkeeping, open or not.
constexpr size_t kRunOverhead = kKiB;

struct BufferCursor {
  const SortBuffer* buffer;
  size_t index = 0;

  bool next(Entry& entry) {
    if (index == buffer->size()) return false;
    entry = (*buffer)[index++];
    return true;
  }
};

}  // namespace

Sorter::Sorter(const StateLayout& layout, size_t threads, size_t memory, Workspace& workspace)
    : layout_(layout), codec_(layout.words()), workspace_(workspace) {
  for (size_t i = 0; i < threads; ++i) locals_.push_back(std::make_unique<Local>(*this, memory / threads));
}

size_t Sorter::longest_key() const {
  size_t longest = 0;
  for (const auto& local : locals_) longest = std::max(longest, local->longest_key_);
  return longest;
}

uint64_t Sorter::size_in_bytes() const {
  uint64_t size = 0;
  for (const auto& local : locals_) size += local->buffer_.bytes_used();
  for (const auto& run : runs_) size += run->size();
  return size;
}

size_t Sorter::fan_in(size_t memory, size_t longest_key) const {
  constexpr size_t kWidest = 1024;
  const size_t smallest_read = std::clamp(memory / 512, 8 * kKiB, 64 * kKiB);
  const size_t for_cursors = memory - std::min(memory, merge_overhead(memory, longest_key));
  return std::min(for_cursors / (EntryReader::memory(codec_, smallest_read, longest_key) + kRunOverhead),
                  kWidest);
}

std::unique_ptr<SpillFile> Sorter::write_run(size_t memory, const auto& produce) {
  auto run = std::make_unique<SpillFile>(workspace_.temp);
  RunWriter writer(*run, codec_, write_buffer_size(memory), workspace_.budget);
  produce(writer);
  writer.flush();
  return run;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it owns the runs, to free their disk space.
void Sorter::merge_runs(Runs runs, size_t memory, size_t longest_key, EntrySink& sink) {
  const size_t share = (memory - std::min(memory, merge_overhead(memory, longest_key))) / runs.size();
  const size_t page = Block::page_size();
  const size_t buffer_size = std::min((share - std::min(share, kRunOverhead)) / page * page, 256 * kKiB);
  std::vector<RunSource> sources;
  std::vector<EntryReader> readers;
  sources.reserve(runs.size());
  readers.reserve(runs.size());
  for (const auto& run : runs) {
    readers.emplace_back(codec_, buffer_size, longest_key, workspace_.budget)
        .open(sources.emplace_back(*run));
  }
  merge(std::span(readers), layout_, sink, workspace_);
}

void Sorter::merge_buffers(std::span<const SortBuffer* const> buffers, EntrySink& sink) {
  std::vector<BufferCursor> cursors;
  for (const SortBuffer* buffer : buffers) cursors.push_back({buffer});
  merge(std::span(cursors), layout_, sink, workspace_);
}

void Sorter::close() {
  constexpr size_t kWorthAThread = 8192;
  const bool on_disk = std::ranges::any_of(locals_, [](const auto& local) { return !local->tiers_.empty(); });
  const auto finish = [&](size_t index) {
    Local& local = *locals_[index];
    if (!on_disk) return local.buffer_.sort();
    local.spill();
    local.buffer_.release();
  };
  if (locals_.back()->buffer_.size() >= kWorthAThread) {
    os::run_in_parallel(workspace_.budget.system(), locals_.size(), finish);
  } else {
    for (size_t index = 0; index < locals_.size(); ++index) finish(index);
  }
  for (const auto& local : locals_) {
    for (Runs& tier : std::exchange(local->tiers_, {})) std::ranges::move(tier, std::back_inserter(runs_));
  }
}

void Sorter::drain(EntrySink& sink, size_t memory) {
  if (runs_.empty()) {
    std::vector<const SortBuffer*> buffers;
    for (const auto& local : locals_) buffers.push_back(&local->buffer_);
    return merge_buffers(buffers, sink);
  }
  const size_t longest = longest_key();
  const size_t width = std::max<size_t>(fan_in(memory, longest), 2);
  // Merging the smallest runs, and no more of them than it takes, rewrites the fewest bytes.
  while (runs_.size() > width) {
    std::ranges::sort(runs_, std::greater(), [](const auto& run) { return run->size(); });
    const auto smallest = runs_.end() - static_cast<ptrdiff_t>(std::min(width, runs_.size() - width + 1));
    Runs chosen(std::make_move_iterator(smallest), std::make_move_iterator(runs_.end()));
    runs_.erase(smallest, runs_.end());
    runs_.push_back(
        write_run(memory, [&](EntrySink& run) { merge_runs(std::move(chosen), memory, longest, run); }));
  }
  merge_runs(std::exchange(runs_, {}), memory, longest, sink);
}

Sorter::Local::Local(Sorter& sorter, size_t memory)
    : sorter_(sorter),
      memory_(memory),
      buffer_(sorter.codec_, memory - std::min(memory / 2, merge_overhead(memory, memory / 16)),
              sorter.workspace_.budget) {}

void Sorter::Local::add(const Entries& entries) {
  for (size_t i = 0; i < entries.size(); ++i) add(entries[i]);
}

void Sorter::Local::add_to_next_run(const Entry& entry) {
  spill();
  if (!buffer_.add(entry)) {  // Too long for the buffer, it is a run by itself.
    tiers_.resize(std::max<size_t>(tiers_.size(), 1));
    tiers_[0].push_back(sorter_.write_run(memory_, [&](EntrySink& run) {
      Batcher batcher(run, sorter_.layout_.words());
      batcher.push(entry);
      batcher.flush();
    }));
    merge_full_tiers();
  }
}

void Sorter::Local::spill() {
  if (buffer_.size() == 0) return;
  buffer_.sort();
  tiers_.resize(std::max<size_t>(tiers_.size(), 1));
  const SortBuffer* const sorted = &buffer_;
  tiers_[0].push_back(
      sorter_.write_run(memory_, [&](EntrySink& run) { sorter_.merge_buffers({&sorted, 1}, run); }));
  buffer_.clear();
  merge_full_tiers();
}

// Keys that are too long to be merged in one thread's memory wait for drain(), which has more. But the list
// of runs takes memory too, so past a few they are merged two at a time, with what the budget has to spare.
void Sorter::Local::merge_full_tiers() {
  constexpr size_t kMostWaiting = 16;
  const size_t affordable = sorter_.fan_in(memory_, longest_key_);
  const size_t width = std::max<size_t>(affordable, 2);
  for (size_t tier = 0; tier < tiers_.size(); ++tier) {
    while (tiers_[tier].size() >= (affordable < 2 ? kMostWaiting : width)) {
      buffer_.release();
      const auto last = tiers_[tier].end() - static_cast<ptrdiff_t>(width);
      Runs chosen(std::make_move_iterator(last), std::make_move_iterator(tiers_[tier].end()));
      tiers_[tier].erase(last, tiers_[tier].end());
      tiers_.resize(std::max(tiers_.size(), tier + 2));
      tiers_[tier + 1].push_back(sorter_.write_run(memory_, [&](EntrySink& run) {
        sorter_.merge_runs(std::move(chosen), memory_, longest_key_, run);
      }));
    }
  }
}

}  // namespace tallyho::spill
