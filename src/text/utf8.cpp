#include "text/utf8.hpp"

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "text/utf8.cpp"
#include <hwy/foreach_target.h>

#include "text/utf8-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

text::Census take_census(std::string_view text) {
  uint64_t high = 0;
  for (size_t at = 0; at < text.size(); at += Window::kSize) {
    high |= Window(&text[at]).between(0x80, 0xFF) & first_bits(text.size() - at);
  }
  if (high == 0) return {};

  text::Census census;
  uint64_t valid = 0;
  for (size_t at = 0; at < text.size(); at += kUnicodeStride) {
    const uint64_t present = first_bits(text.size() - at);
    const Multibyte characters(&text[at], present);
    valid = valid >> kUnicodeStride | characters.bytes(characters.all());
    census.multibyte |= valid != 0;
    census.invalid |=
        (Window(&text[at]).between(0x80, 0xFF) & present & first_bits(kUnicodeStride) & ~valid) != 0;
  }
  return census;
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::text {

Census take_census(std::string_view padded) { return TALLYHO_DISPATCH(take_census)(padded); }

void copy_as_valid(std::string_view text, char* to) {
  text.copy(to, text.size());
  for (size_t at = 0; at < text.size();) {
    const Character character = first_character(text.substr(at));
    if (!character.valid()) to[at] = '\x1A';
    at += character.size;
  }
}

}  // namespace tallyho::text
#endif
