#include "text/utf8.hpp"

#include <bit>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "text/utf8.cpp"
#include <hwy/foreach_target.h>

#include "text/utf8-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

bool is_ascii(std::string_view text) {
  uint64_t high = 0;
  for (size_t at = 0; at < text.size(); at += Window::kSize) {
    high |= Window(&text[at]).between(0x80, 0xFF) & first_bits(text.size() - at);
  }
  return high == 0;
}

text::InvalidBytes find_invalid_bytes(std::string_view text) {
  text::InvalidBytes found;
  Utf8Validator validator;
  for (size_t at = 0; at < text.size(); at += kUnicodeStride) {
    const uint64_t present = first_bits(text.size() - at);
    const uint64_t invalid = validator.invalid_bytes(Window(&text[at]).between(0x80, 0xFF) & present,
                                                     Multibyte(&text[at], present));
    if (found.count == 0) found.first = at + lowest_bit(invalid);
    found.count += static_cast<size_t>(std::popcount(invalid));
  }
  return found;
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::text {

bool is_control(char32_t code) {
  if (code < 0xA0) return code < ' ' || code > '~';
  if (code == Character::kInvalid) return true;
  if (code == 0x200C || code == 0x200D) return false;  // The joiners are part of words and emoji.
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
  return category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP;
}

bool is_ascii(std::string_view padded) { return TALLYHO_DISPATCH(is_ascii)(padded); }

InvalidBytes find_invalid_bytes(std::string_view padded) {
  return TALLYHO_DISPATCH(find_invalid_bytes)(padded);
}

}  // namespace tallyho::text
#endif
