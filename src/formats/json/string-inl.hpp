// Finds the end of a JSON string. Compiled once for each instruction set.
#if defined(TALLYHO_FORMATS_JSON_STRING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALLYHO_FORMATS_JSON_STRING_INL
#undef TALLYHO_FORMATS_JSON_STRING_INL
#else
#define TALLYHO_FORMATS_JSON_STRING_INL
#endif

#include "formats/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// Takes its opening quote in a padded line. Returns the place behind the closing one, or if there is none, a
// place at or past the line's end.
HWY_INLINE const char* pass_string(const char* at, const char* end, bool& has_escapes) {
  ++at;
  do {
    const Window window(at);
    const uint64_t quotes = window.equal('"');
    const uint64_t backslashes = window.equal('\\');
    if (HWY_LIKELY((backslashes & (quotes ^ (quotes - 1))) == 0)) {
      if (quotes != 0) return at + lowest_bit(quotes) + 1;
      at += Window::kSize;
      continue;
    }
    has_escapes = true;
    // Unless two backslashes stand in a row, each escapes the byte behind it.
    const uint64_t escaped = backslashes << 1;
    if ((backslashes & escaped) != 0) {
      at += lowest_bit(backslashes) + 2;
    } else if ((quotes & ~escaped) != 0) {
      return at + lowest_bit(quotes & ~escaped) + 1;
    } else {
      at += Window::kSize + (backslashes >> 63);
    }
  } while (at < end);
  return end;
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
