#include "memory/arena.hpp"

#include <algorithm>

namespace tallyho {

void Arena::clear() {
  blocks_in_use_ = passed_ = 0;
  next_ = end_ = nullptr;
}

bool Arena::extend(size_t size, size_t allowance) {
  const size_t page = Block::page_size();
  const size_t needed = round_up(size + 1 + kPadding, page);
  if (blocks_in_use_ < blocks_.size() && blocks_[blocks_in_use_].size() < needed) {
    for (; blocks_.size() > blocks_in_use_; blocks_.pop_back()) footprint_ -= blocks_.back().size();
  }
  if (blocks_in_use_ == blocks_.size()) {
    if (needed > allowance) return false;
    // Growing by half keeps the blocks few and the unused tail small.
    // Past a point, huge pages are worth a longer tail.
    const size_t half = footprint_ / 2;
    const size_t huge = round_up(half, Block::kHugePage);
    const size_t wanted = half >= 128 * kKiB && allowance != kNoLimit && huge <= allowance / 4
                              ? huge
                              : std::min(half, allowance) / page * page;
    footprint_ += blocks_.emplace_back(*budget_, std::max(needed, wanted)).size();
    blocks_.back().prefer_huge_pages();
  }
  const Block& block = blocks_[blocks_in_use_++];
  next_ = block.data();
  end_ = next_ + block.size() - kPadding;
  passed_ += block.size() - kPadding;
  return true;
}

}  // namespace tallyho
