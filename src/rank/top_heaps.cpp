#include "rank/top_heaps.hpp"

#include <algorithm>

#include "values/key.hpp"

namespace tallyho::rank {

void* TopHeaps::Memory::do_allocate(size_t size, size_t alignment) {
  char* start = arena.reserve(size + alignment);
  start += -reinterpret_cast<uintptr_t>(start) % alignment;
  arena.commit(start + size);
  return start;
}

TopHeaps::TopHeaps(const Ordering& ordering, Budget& budget)
    : ordering_(ordering), codec_(ordering.layout().words()), memory_(budget), threshold_key_(budget) {}

TopHeaps::Heap& TopHeaps::heap_of(std::string_view key) {
  const std::string_view group = ordering_.has_groups() ? first_key_field(key) : std::string_view();
  if (latest_ == nullptr || latest_->first != group) {
    if (!heaps_) heaps_.emplace(&memory_);
    auto found = heaps_->find(group);
    if (found == heaps_->end()) found = heaps_->try_emplace(memory_.arena.copy(group)).first;
    latest_ = &*found;
  }
  return latest_->second;
}

void TopHeaps::offer(const Entry& entry, Decimal rank) {
  const auto order = [this](const Candidate& a, const Candidate& b) { return precedes(a, b); };
  if (threshold_ && !precedes({rank, entry}, *threshold_)) return;
  Heap& heap = heap_of(entry.key);
  if (heap.size() == ordering_.top()) {
    if (heap.empty() || !precedes({rank, entry}, heap.front())) return;
    std::ranges::pop_heap(heap, order);
    heap.pop_back();
  }
  Arena& arena = memory_.arena;
  const std::string_view copy =
      arena.commit(codec_.write(arena.reserve(codec_.longest_preamble() + entry.key.size()), entry));
  heap.push_back({rank, codec_.read(copy.data())});
  std::ranges::push_heap(heap, order);
  if (heap.size() == ordering_.top() && !ordering_.has_groups()) weakest_count_ = heap.front().entry.count;
}

void TopHeaps::flush(EntrySink& sink) {
  if (!heaps_) return;
  Batcher batcher(sink, codec_.state_words());
  for (const auto& [group, heap] : *heaps_) {
    for (const Candidate& candidate : heap) batcher.push(candidate.entry);
  }
  batcher.flush();
  if (!ordering_.has_groups() && !latest_->second.empty() && latest_->second.size() == ordering_.top()) {
    const Candidate& weakest = latest_->second.front();
    threshold_key_.clear();
    threshold_ = {weakest.rank, {threshold_key_.copy(weakest.entry.key)}};
  }
  latest_ = nullptr;
  heaps_.reset();
  memory_.arena.clear();
}

}  // namespace tallyho::rank
