#include "formats/json/nesting.hpp"

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/json/nesting.cpp"
#include <hwy/foreach_target.h>

#include "formats/json/strings-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Curly and square brackets differ in one bit.
HWY_INLINE uint64_t all_brackets(const char* at) {
  const hn::CappedTag<uint8_t, Window::kSize> tag;
  uint64_t mask = 0;
#pragma GCC unroll 4
  for (size_t done = 0; done < Window::kSize; done += hn::MaxLanes(tag)) {
    const auto bytes =
        hn::Or(hn::LoadU(tag, reinterpret_cast<const uint8_t*>(at) + done), hn::Set(tag, 0x20));
    uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Or(hn::Eq(bytes, hn::Set(tag, '{')), hn::Eq(bytes, hn::Set(tag, '}'))),
                      reinterpret_cast<uint8_t*>(&bits));
    mask |= bits << done;
  }
  return mask;
}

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
  return all_brackets(at) & live & ~string_bytes(quotes, quoting.string);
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

// Most windows have no bracket, so those that do are gathered first.
size_t find_brackets(std::string_view block, JsonQuoting& state, BracketOffsets& offsets) {
  std::array<uint64_t, kBracketBlock / Window::kSize> masks;
  std::array<uint16_t, kBracketBlock / Window::kSize> starts;
  size_t count = 0;
  JsonQuoting quoting = state;
  const auto keep = [&](size_t start, uint64_t mask) {
    masks[count] = mask;
    starts[count] = static_cast<uint16_t>(start);
    count += mask != 0 ? 1 : 0;
  };
  size_t at = 0;
  for (; at + Window::kSize <= block.size(); at += Window::kSize) {
    keep(at, brackets_outside_strings(&block[at], Window::kSize, quoting));
  }
  if (at < block.size()) keep(at, brackets_outside_strings(&block[at], block.size() - at, quoting));
  state = quoting;

  uint16_t* to = offsets.data();
  for (size_t i = 0; i < count; ++i) to = store_offsets(to, starts[i], masks[i]);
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
