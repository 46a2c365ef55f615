// Sixty-four bytes of text as bit masks: bit i speaks of byte i. Compiled once for each instruction set.
#if defined(TALLYHO_BASE_WINDOW_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_BASE_WINDOW_INL
#undef TALLYHO_BASE_WINDOW_INL
#else
#define TALLYHO_BASE_WINDOW_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Bit h of row l is for the character with the high nibble h and the low nibble l.
struct AsciiSet {
  consteval explicit AsciiSet(const auto& has) {
    for (size_t code = 0; code < 128; ++code) {
      if (has(static_cast<char>(code))) rows[code % 16] |= static_cast<uint8_t>(1 << code / 16);
    }
  }

  alignas(16) std::array<uint8_t, 16> rows{};
};

template <size_t kBytes>
class BasicWindow {
 public:
  static constexpr size_t kSize = kBytes;

  HWY_INLINE explicit BasicWindow(const char* text) : bytes_(reinterpret_cast<const uint8_t*>(text)) {}

  // The bytes that equal any of the given ones.
  template <class... More>
  HWY_INLINE uint64_t equal(char first, More... more) const {
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < kSize; at += kLanes) {
      const auto bytes = hn::LoadU(Tag(), bytes_ + at);
      auto found = hn::Eq(bytes, splat(first));
      ((found = hn::Or(found, hn::Eq(bytes, splat(more)))), ...);
      mask |= bits(found) << at;
    }
    return mask;
  }

  // The bytes from `low` to `high` inclusive, as unsigned values.
  HWY_INLINE uint64_t between(uint8_t low, uint8_t high) const {
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < kSize; at += kLanes) {
      const auto above_low = hn::Sub(hn::LoadU(Tag(), bytes_ + at), hn::Set(Tag(), low));
      const auto width = hn::Set(Tag(), static_cast<uint8_t>(high - low));
      mask |= bits(hn::Eq(hn::Min(above_low, width), above_low)) << at;
    }
    return mask;
  }

  // The bytes of a set, in the same time for any set.
  HWY_INLINE uint64_t among(const AsciiSet& set) const {
    alignas(16) static constexpr std::array<uint8_t, 16> kColumns{1, 2, 4, 8, 16, 32, 64, 128};
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < kSize; at += kLanes) {
      const auto bytes = hn::LoadU(Tag(), bytes_ + at);
      const auto row =
          hn::TableLookupBytes(hn::LoadDup128(Tag(), set.rows.data()), hn::And(bytes, splat(15)));
      const auto column =
          hn::TableLookupBytes(hn::LoadDup128(Tag(), kColumns.data()), hn::ShiftRight<4>(bytes));
      mask |= bits(hn::Eq(hn::And(row, column), hn::Zero(Tag()))) << at;
    }
    return ~mask << (64 - kSize) >> (64 - kSize);
  }

  // The bytes that equal those of another text.
  HWY_INLINE uint64_t same_as(BasicWindow other) const {
    uint64_t mask = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < kSize; at += kLanes) {
      mask |= bits(hn::Eq(hn::LoadU(Tag(), bytes_ + at), hn::LoadU(Tag(), other.bytes_ + at))) << at;
    }
    return mask;
  }

 private:
  using Tag = hn::CappedTag<uint8_t, kSize>;
  static constexpr size_t kLanes = hn::MaxLanes(Tag());

  static HWY_INLINE hn::Vec<Tag> splat(char byte) { return hn::Set(Tag(), static_cast<uint8_t>(byte)); }

  static HWY_INLINE uint64_t bits(hn::Mask<Tag> found) {
    uint64_t mask = 0;
    hn::StoreMaskBits(Tag(), found, reinterpret_cast<uint8_t*>(&mask));
    return mask;
  }

  const uint8_t* bytes_;
};

using Window = BasicWindow<64>;
using HalfWindow = BasicWindow<32>;

// The position of the lowest set bit, and 64 if there is none. For a mask that may be 0,
// std::countr_zero compiles to a branch, because it is defined outside the code for each instruction set.
HWY_INLINE size_t lowest_bit(uint64_t mask) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return _tzcnt_u64(mask);
#else
  return static_cast<size_t>(__builtin_ctzll(mask | uint64_t{1} << 63)) + (mask == 0 ? 1 : 0);
#endif
}

// As std::bit_width, which compiles to an instruction that is slow on AMD. Every processor with AVX2 has
// lzcnt, though Highway does not enable it.
HWY_INLINE size_t bit_width(uint64_t mask) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  asm("lzcnt %0, %0" : "+r"(mask) : : "cc");
  return 64 - mask;
#else
  return static_cast<size_t>(std::bit_width(mask));
#endif
}

// The bits of a window's first `count` bytes; all of them from 64 on.
HWY_INLINE uint64_t first_bits(size_t count) {
  return count >= Window::kSize ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

// Bit i is the parity of bits 0 to i. Of a mask of quotes, it marks what they enclose and the opening ones.
HWY_INLINE uint64_t prefix_parity(uint64_t mask) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_SSE4
  const __m128i product =
      _mm_clmulepi64_si128(_mm_cvtsi64_si128(static_cast<int64_t>(mask)), _mm_set1_epi8(-1), 0);
  return static_cast<uint64_t>(_mm_cvtsi128_si64(product));
#else
#pragma GCC unroll 6
  for (unsigned shift = 1; shift < Window::kSize; shift *= 2) mask ^= mask << shift;
  return mask;
#endif
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
