#pragma once

#include <mutex>
#include <vector>

#include "base/bytes.hpp"
#include "memory/budget.hpp"

namespace tallyho::spill {

struct Page {
  static constexpr size_t kCapacity = 16 * kKiB - 64;

  Page* next;
  alignas(64) std::array<char, kCapacity> bytes;
};

// Lends pages up to a limit, and keeps those that come back. Thread-safe.
class PagePool {
 public:
  PagePool(size_t limit, Budget& budget) : limit_(limit), budget_(budget) {}

  // A list of `count` pages, or null if there are fewer.
  Page* take(size_t count);
  void give_back(Page* list);
  // Frees the memory and lends no more. Every page must have come back.
  void close();

  // Lowers the limit to leave a little room beyond what is lent, and returns that room.
  size_t stop_growing();

 private:
  size_t limit_;
  Budget& budget_;

  std::mutex mutex_;
  std::vector<Block> slabs_;
  size_t slab_bytes_ = 0;
  size_t untouched_ = 0;  // At the end of the last slab.
  Page* returned_ = nullptr;
};

}  // namespace tallyho::spill
