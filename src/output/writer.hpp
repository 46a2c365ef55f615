#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>
#include <utility>

#include "base/bytes.hpp"
#include "tallyho/output.hpp"

namespace tallyho::output {

// Gathers small pieces of text into large writes.
class Writer {
 public:
  Writer(Write write, size_t capacity)
      : write_(std::move(write)),
        buffer_(std::make_unique_for_overwrite<char[]>(capacity + sizeof(Vector))),
        next_(buffer_.get()),
        end_(next_ + capacity) {}

  void put(char byte) {
    if (next_ == end_) flush();
    *next_++ = byte;
  }

  void put(std::string_view text) {
    if (!make_room(text.size())) return write_(text);
    next_ = std::copy(text.begin(), text.end(), next_);
  }

  void put_spaces(size_t count) {
    constexpr std::string_view kSpaces = "                                ";
    for (; count > kSpaces.size(); count -= kSpaces.size()) put(kSpaces);
    put(kSpaces.substr(0, count));
  }

  void repeat(std::string_view text, size_t times) {
    while (times-- > 0) put(text);
  }

  // The fast path of escaping: puts the text, unless it is very long or `special` picks out any of its bytes.
  // `special` compares a vector of unsigned bytes. It sees the copy, since only that is padded.
  bool put_unless(std::string_view text, auto special) {
    if (!make_room(text.size())) return false;
    char* const end = std::copy(text.begin(), text.end(), next_);
    store(end, Vector{} + 'a');
    Vector found{};
    for (const char* at = next_; at < end; at += sizeof(Vector)) found |= special(load<Vector>(at));
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(found);
    if ((halves[0] | halves[1]) != 0) return false;
    next_ = end;
    return true;
  }

  void flush() {
    char* const end = std::exchange(next_, buffer_.get());
    if (end != next_) write_({next_, end});
  }

 private:
  // SSE2 or NEON, which need no dispatch; keys are too short to gain from wider vectors.
  using Vector [[gnu::vector_size(16)]] = unsigned char;

  bool make_room(size_t size) {
    if (size <= static_cast<size_t>(end_ - next_)) return true;
    flush();
    return size <= static_cast<size_t>(end_ - next_);
  }

  Write write_;
  std::unique_ptr<char[]> buffer_;
  char* next_;
  char* end_;
};

}  // namespace tallyho::output
