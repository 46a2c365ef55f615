#include "formats/json/nesting.hpp"

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/json/nesting.cpp"
#include <hwy/foreach_target.h>

#include "formats/json/strings-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// Of the first `size` bytes of a window.
HWY_INLINE uint64_t brackets_outside_strings(const char* at, size_t size, JsonQuoting& quoting) {
  const Window window(at);
  const uint64_t live = first_bits(size);
  uint64_t quotes = window.equal('"') & live;
  if (const uint64_t backslashes = window.equal('\\') & live; (backslashes | quoting.escape) != 0) {
    const uint64_t escaped = escaped_bytes(backslashes, quoting.escape);
    quotes &= ~escaped;
    if (size < Window::kSize) quoting.escape = escaped >> size & 1;
  }
  return window.equal('{', '}', '[', ']') & live & ~string_bytes(quotes, quoting.string);
}

// Stores a few at a time whether or not there are as many, since a branch on each would be mispredicted.
HWY_INLINE uint16_t* store_offsets(uint16_t* to, size_t base, uint64_t bits) {
  uint16_t* const end = to + std::popcount(bits);
  do {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i, bits &= bits - 1) *to++ = static_cast<uint16_t>(base + lowest_bit(bits));
  } while (HWY_UNLIKELY(bits != 0));
  return end;
}

size_t find_brackets(std::string_view block, JsonQuoting& state, BracketOffsets& offsets) {
  JsonQuoting quoting = state;
  uint16_t* to = offsets.data();
  size_t at = 0;
  for (; at + Window::kSize <= block.size(); at += Window::kSize) {
    to = store_offsets(to, at, brackets_outside_strings(&block[at], Window::kSize, quoting));
  }
  if (at < block.size()) {
    to = store_offsets(to, at, brackets_outside_strings(&block[at], block.size() - at, quoting));
  }
  state = quoting;
  return static_cast<size_t>(to - offsets.data());
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

size_t find_json_brackets(std::string_view block, JsonQuoting& quoting, BracketOffsets& offsets) {
  return TALLYHO_DISPATCH(find_brackets)(block, quoting, offsets);
}

}  // namespace tallyho::formats
#endif
