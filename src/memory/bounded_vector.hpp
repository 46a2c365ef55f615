#pragma once

#include <cassert>
#include <span>

#include "memory/budget.hpp"

namespace tallyho {

// A vector of trivial values in a Block, which is charged for all of its capacity.
template <class T>
class BoundedVector {
 public:
  BoundedVector(Budget& budget, size_t capacity) : block_(budget, capacity * sizeof(T)) {}

  std::span<T> all() const { return block_.as<T>().first(size_); }
  size_t size() const { return size_; }

  void push_back(const T& value) {
    assert(size_ < block_.as<T>().size());
    block_.as<T>()[size_++] = value;
  }

  void truncate(size_t size) { size_ = size; }
  // The capacity becomes the size.
  void shrink_to_fit() { block_.resize(size_ * sizeof(T)); }

 private:
  Block block_;
  size_t size_ = 0;
};

}  // namespace tallyho
