#include "input/stream.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace tallyho::input {

size_t Stream::pull(std::span<char> into) {
  const size_t size = ended_ ? 0 : produce(into);
  ended_ = size == 0;
  return size;
}

size_t Stream::read(std::span<char> into) {
  if (begin_ == end_) {
    forget_peeked();
    return pull(into);
  }
  const size_t size = std::min(into.size(), end_ - begin_);
  std::memcpy(into.data(), ahead_.data() + begin_, size);
  begin_ += size;
  return size;
}

size_t Stream::fill(std::span<char> into) {
  size_t filled = 0;
  try {
    for (size_t size = 1; size != 0 && filled < into.size(); filled += size) {
      size = read(into.subspan(filled));
    }
  } catch (const Pause&) {
    // What has arrived is all there is for now.
  }
  return filled;
}

void Stream::look_further(size_t size, size_t wanted) {
  // Many bytes are moved only for lack of room, since a pipe may add few at a time.
  if (end_ - begin_ < kMiB || begin_ + size + kPadding > ahead_.size()) {
    if (begin_ != 0) std::memmove(ahead_.data(), ahead_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    ahead_.resize(std::max(size, wanted) + kPadding);
  }
  end_ += pull({ahead_.data() + end_, ahead_.size() - kPadding - end_});
}

std::string_view Stream::peek(size_t size, size_t wanted) {
  while (end_ - begin_ < size && !ended_) look_further(size, wanted);
  return begin_ == end_ ? kMissing : std::string_view(ahead_.data() + begin_, end_ - begin_);
}

void Stream::skip_zeros() {
  for (std::string_view bytes = peek(1); bytes.starts_with('\0'); bytes = peek(1, 16 * kKiB)) {
    skip(std::min(bytes.find_first_not_of('\0'), bytes.size()));
  }
}

bool Stream::starts_with(std::string_view bytes) {
  while (end_ - begin_ < bytes.size() && !ended_ && bytes.starts_with(peek(0))) look_further(bytes.size());
  return peek(0).starts_with(bytes);
}

}  // namespace tallyho::input
