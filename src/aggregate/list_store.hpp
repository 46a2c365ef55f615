// Lists of items, as chains of nodes in one block of memory.
#pragma once

#include "aggregate/bundles.hpp"
#include "memory/budget.hpp"

namespace tallyho::aggregate {

// A list is known by its latest node, so appending reads nothing but this. All zeros is the empty list.
struct [[gnu::may_alias]] List {
  uint32_t begin = 0;  // Of the node's items. Before them lies the List as it was before that node.
  uint32_t size = 0;
  uint32_t room = 0;
  uint32_t items = 0;  // In all nodes.
};

class ListStore {
 public:
  static constexpr size_t kLargest = UINT32_MAX;
  // What a node takes beside its items.
  static constexpr size_t kNodeOverhead = sizeof(List) + kCopyStep;

  explicit ListStore(Budget& budget) : block_(budget, 0) {}

  size_t used() const { return used_; }

  // Makes room for appends whose items and nodes take `needed` bytes. Nodes may grow beyond their items, as
  // long as the store stays within `limit`.
  void reserve(size_t needed, size_t limit) {
    constexpr size_t kMostSpare = kBatchSize * kLargestNode;
    spare_ = std::min({kMostSpare, used_ + needed, limit - std::min(limit, used_ + needed)});
    if (const size_t size = used_ + needed + spare_ + kPadding; size > block_.size()) {
      block_.resize(std::max(size, std::min(2 * block_.size(), limit)));
      block_.prefer_huge_pages();
    }
  }

  // Both need room that was reserved.
  void append(List& list, Items items) {
    if (items.count != 0) copy_padded(extend(list, items.bytes.size(), items.count), items.bytes);
  }
  void append(List& list, const Item& item) { item.write(extend(list, item.size(), 1)); }
  // Gives the list a node for exactly this many bytes.
  void start(List& list, size_t size) { add_node(list, size, 0); }

  // Calls `visit` with the Items of each node.
  void for_each_node(List list, const auto& visit) const {
    while (list.begin != 0) {
      const char* const begin = block_.data() + list.begin;
      const auto earlier = load<List>(begin - sizeof(List));
      prefetch(earlier);
      visit(Items{{begin, list.size}, list.items - earlier.items});
      list = earlier;
    }
  }

  void prefetch(const List& list) const {
    if (list.begin == 0) return;
    __builtin_prefetch(block_.data() + list.begin - sizeof(List));
    __builtin_prefetch(block_.data() + list.begin + list.size);
  }

  void clear() { used_ = 0; }

 private:
  static constexpr size_t kLargestNode = 512;

  char* extend(List& list, size_t size, size_t items) {
    if (size > list.room)
      add_node(list, size, std::min({2 * size_t{list.size} + size, kLargestNode, spare_}));
    list.room -= size;
    list.items += items;
    return block_.data() + list.begin + std::exchange(list.size, list.size + size);
  }

  void add_node(List& list, size_t size, size_t spare) {
    spare_ -= spare;
    store(block_.data() + used_, list);
    list = {static_cast<uint32_t>(used_ + sizeof(List)), 0, static_cast<uint32_t>(size + spare), list.items};
    used_ += kNodeOverhead + size + spare;
  }

  Block block_;
  size_t used_ = 0;
  size_t spare_ = 0;
};

}  // namespace tallyho::aggregate
