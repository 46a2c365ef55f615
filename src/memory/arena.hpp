#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "memory/budget.hpp"

namespace tallyho {

// Padded strings that stay in place until clear(). It takes no memory until it is used.
class Arena {
 public:
  explicit Arena(Budget& budget) : budget_(&budget) {}
  Arena(Budget& budget, Need need) : Arena(budget) { budget.declare(need); }

  // Room for up to `size` bytes, of which commit() keeps those before `end`.
  char* reserve(size_t size) {
    if (size >= static_cast<size_t>(end_ - next_)) extend(size, kNoLimit);
    return next_;
  }

  std::string_view commit(char* end) { return {std::exchange(next_, end), end}; }

  // As reserve(), but null where the arena would have to grow by more than `allowance`.
  char* try_reserve(size_t size, size_t allowance) {
    return size < static_cast<size_t>(end_ - next_) || extend(size, allowance) ? next_ : nullptr;
  }

  std::string_view copy(std::string_view text) {
    char* to = reserve(text.size());
    return commit(to + text.copy(to, text.size()));
  }

  // Uninitialised values, which stay in place as the strings do.
  template <class T>
    requires std::is_trivially_destructible_v<T>
  std::span<T> array(size_t count) {
    size_t room = count * sizeof(T) + alignof(T);
    void* start = reserve(room);
    T* const values = static_cast<T*>(std::align(alignof(T), count * sizeof(T), start, room));
    commit(reinterpret_cast<char*>(values + count));
    return {values, count};
  }

  // Forgets the strings, and keeps the memory for the next ones.
  void clear();
  // Forgets the strings, and frees the memory.
  void release() { *this = Arena(*budget_); }

  size_t footprint() const { return footprint_; }
  // The bytes taken since clear(), with the ends of blocks that were passed over.
  size_t used() const { return passed_ - static_cast<size_t>(end_ - next_); }

 private:
  static constexpr size_t kNoLimit = std::numeric_limits<size_t>::max();

  bool extend(size_t size, size_t allowance);

  Budget* budget_;
  std::vector<Block> blocks_;
  size_t blocks_in_use_ = 0;
  size_t footprint_ = 0;
  size_t passed_ = 0;
  char* next_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace tallyho
