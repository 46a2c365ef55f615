#include "input/codec.hpp"

#include <algorithm>
#include <exception>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace tallyho::input {

void* CodecMemory::allocate(size_t size) noexcept {
  size = round_up(size, Block::page_size());
  wanted_ = std::max(wanted_, used_ + size);
  try {
    if (used_ + size <= limit_) {
      used_ += blocks_.emplace_back(budget_, size).size();
      return blocks_.back().data();
    }
  } catch (const std::exception&) {  // It must not pass through the library's C frames.
  }
  refused_ = true;
  return nullptr;
}

void CodecMemory::free(void* address) noexcept {
  const auto block =
      std::ranges::find(blocks_, address, [](const Block& each) -> void* { return each.data(); });
  if (block == blocks_.end()) return;
  used_ -= block->size();
  blocks_.erase(block);
}

void CodecMemory::fail_for(std::string_view name, std::string_view purpose) const {
  if (wanted_ <= limit_) fail(name, ": out of memory for ", purpose);
  // What the plan did not foresee must fit in the reserve.
  fail(name, ": out of memory for ", purpose, "; it needs --memory ",
       size_text(kUnforeseenCodecDivisor * wanted_));
}

void Reservation::resize(size_t size, std::string_view archive) {
  const size_t used = memory_->used_ - charge_.bytes() + size;
  memory_->wanted_ = std::max(memory_->wanted_, used);
  if (used > memory_->limit_) memory_->fail_for(archive, "the archive");
  charge_.resize(size);
  memory_->used_ = used;
}

}  // namespace tallyho::input
