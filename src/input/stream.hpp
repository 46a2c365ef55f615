#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "memory/budget.hpp"

namespace tallyho::input {

// Thrown by a stream that is being followed, when it has nothing more for now. It passes through the streams
// that are made from it, and all of them can go on later.
struct Pause {
  bool is_brief = false;  // The writer was active a moment ago, so a guess about what follows can wait.
};

// Bytes in order, with look-ahead: a file, a pipe, or a conversion of another stream.
class Stream {
 public:
  explicit Stream(Budget& budget) : ahead_(budget, 0) {}
  virtual ~Stream() = default;

  // At least one byte, or 0 at the end.
  size_t read(std::span<char> into);
  // As much as fits, unless the stream ends or pauses first.
  size_t fill(std::span<char> into);

  // The next bytes, padded: `size` or more, unless the stream ends first.
  // If it has to read, it asks for `wanted` bytes or more.
  std::string_view peek(size_t size, size_t wanted = 0);
  // Passes over bytes that peek() showed.
  void skip(size_t size) { begin_ += size; }
  // Passes over the NUL bytes that come next.
  void skip_zeros();
  // Passes over all that peek() showed, and frees the memory.
  void forget_peeked() { ahead_.resize(begin_ = end_ = 0); }
  // Reads only until the answer is known, so that a slow pipe does not block it.
  bool starts_with(std::string_view bytes);

  bool ended() const { return ended_; }

 private:
  virtual size_t produce(std::span<char> into) = 0;

  size_t pull(std::span<char> into);
  void look_further(size_t size, size_t wanted = 0);

  Block ahead_;
  size_t begin_ = 0;
  size_t end_ = 0;
  bool ended_ = false;
};

}  // namespace tallyho::input
