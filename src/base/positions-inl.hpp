// Lists the set bits of a dense mask, without a branch. Compiled once for each instruction set.
#if defined(TALLYHO_BASE_POSITIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_BASE_POSITIONS_INL
#undef TALLYHO_BASE_POSITIONS_INL
#else
#define TALLYHO_BASE_POSITIONS_INL
#endif

#include <array>
#include <bit>

#include "base/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

// How many entries store_positions() may overwrite beyond those that it means.
constexpr size_t kPositionsSlack = 8;

alignas(32) inline constexpr auto kPositionsInByte = [] {
  std::array<std::array<uint32_t, 8>, 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) {
    for (unsigned bit = 0, count = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

// Stores `base` plus the index of each set bit among the first kBits, and returns the end of the list.
template <size_t kBits = Window::kSize>
HWY_INLINE uint32_t* store_positions(uint64_t mask, uint32_t base, uint32_t* to) {
  const hn::CappedTag<uint32_t, 8> tag;
  auto offset = hn::Set(tag, base);
#pragma GCC unroll 8
  for (size_t shift = 0; shift < kBits; shift += 8) {
    const auto byte = static_cast<uint8_t>(mask >> shift);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i += hn::MaxLanes(tag)) {
      hn::StoreU(hn::Add(hn::LoadU(tag, &kPositionsInByte[byte][i]), offset), tag, to + i);
    }
    to += std::popcount(uint64_t{byte});
    offset = hn::Add(offset, hn::Set(tag, 8));
  }
  return to;
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
