#include "base/lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "base/lines.cpp"
#include <hwy/foreach_target.h>

#include "base/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

// Stores kStep positions at a time whether or not there are as many, so that no branch depends on where
// lines end. Stops where another window's positions might not fit in a batch.
template <size_t kStep>
HWY_INLINE size_t find_line_breaks(std::string_view text, size_t* positions) {
  size_t count = 0;
  for (size_t at = 0; at < text.size() && count <= kBatchSize - Window::kSize; at += Window::kSize) {
    uint64_t breaks = Window(&text[at]).equal('\n');
    size_t* next = positions + count;
    count += static_cast<size_t>(std::popcount(breaks));
    do {
#pragma GCC unroll 8
      for (size_t i = 0; i < kStep; ++i, breaks &= breaks - 1) {
        *next++ = at + lowest_bit(breaks);
      }
    } while (HWY_UNLIKELY(breaks != 0));
  }
  while (count > 0 && positions[count - 1] >= text.size()) --count;
  return count;
}

size_t split_lines(std::string_view& text, std::span<std::string_view, kBatchSize> lines) {
  if (text.empty()) return 0;
  std::array<size_t, kBatchSize + 8> ends;
  const int density =
      std::popcount(Window(text.data()).equal('\n')) + std::popcount(Window(&text[0] + 64).equal('\n'));
  size_t count = density <= 2   ? find_line_breaks<1>(text, ends.data())
                 : density <= 6 ? find_line_breaks<4>(text, ends.data())
                                : find_line_breaks<8>(text, ends.data());
  if (count == 0) ends[count++] = text.size();
  const char* const start = text.data();
  size_t begin = 0;
  for (size_t i = 0; i < count; ++i) {
    size_t size = ends[i] - begin;
    if (size != 0 && start[ends[i] - 1] == '\r') --size;
    lines[i] = {start + begin, size};
    begin = ends[i] + 1;
  }
  text.remove_prefix(std::min(begin, text.size()));
  return count;
}

size_t count_line_breaks(std::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += Window::kSize) {
    count += static_cast<size_t>(std::popcount(Window(&text[at]).equal('\n') & first_bits(text.size() - at)));
  }
  return count;
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho {

size_t split_lines(std::string_view& text, std::span<std::string_view, kBatchSize> lines) {
  return TALLYHO_DISPATCH(split_lines)(text, lines);
}

size_t count_line_breaks(std::string_view text) { return TALLYHO_DISPATCH(count_line_breaks)(text); }

}  // namespace tallyho
#endif
