// Tells what lies within JSON's strings. Compiled once for each instruction set.
#if defined(TALLYHO_FORMATS_JSON_STRINGS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_FORMATS_JSON_STRINGS_INL
#undef TALLYHO_FORMATS_JSON_STRINGS_INL
#else
#define TALLYHO_FORMATS_JSON_STRINGS_INL
#endif

#include "formats/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// The bytes that a backslash escapes. Subtraction runs through a row of backslashes and tells whether
// their number is odd.
HWY_INLINE uint64_t escaped_bytes(uint64_t backslashes, uint64_t& carry) {
  constexpr uint64_t kOddBits = 0xAAAA'AAAA'AAAA'AAAA;
  const uint64_t leaders = backslashes & ~carry;
  const uint64_t alternating = ((leaders << 1 | kOddBits) - leaders) ^ kOddBits;
  const uint64_t escaped = alternating ^ (backslashes | carry);
  carry = (alternating & backslashes) >> 63;
  return escaped;
}

// The bytes from each opening quote to just before its closing one.
HWY_INLINE uint64_t string_bytes(uint64_t quotes, uint64_t& carry) {
  const uint64_t strings = prefix_parity(quotes) ^ -carry;
  carry = strings >> 63;
  return strings;
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
