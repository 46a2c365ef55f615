#include "text/quotes.hpp"

#include <cstring>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "text/quotes.cpp"
#include <hwy/foreach_target.h>

#include "base/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

// Each copy is of a whole step, and the next one overwrites what was too much.
char* unescape_quotes(char* to, std::string_view& text) {
  constexpr size_t kStep = tallyho::text::kFewestToUnescapeQuotes / 2;
  const char* at = text.data();
  const char* const end = at + text.size();
  for (; end - at >= static_cast<ptrdiff_t>(2 * kStep); at += kStep) {
    const uint64_t backslashes = BasicWindow<kStep>(at).equal('\\');
    if ((backslashes & ~BasicWindow<kStep>(at + 1).equal('"')) != 0) break;
    std::memcpy(to, at, kStep);
    for (uint64_t left = backslashes; left != 0; left &= left - 1) {
      const size_t place = lowest_bit(left);
      std::memcpy(to-- + place, at + place + 1, kStep);
    }
    to += kStep;
  }
  text = {at, end};
  return to;
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::text {

char* unescape_quotes(char* to, std::string_view& text) {
  return TALLYHO_DISPATCH(unescape_quotes)(to, text);
}

}  // namespace tallyho::text
#endif
