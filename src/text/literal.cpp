#include "text/literal.hpp"

#include <bit>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "text/literal.cpp"
#include <hwy/foreach_target.h>

#include "base/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

// Compares in full only where the first, middle and last bytes are right.
size_t find_literal(std::string_view text, std::string_view literal, size_t from) {
  const size_t last = literal.size() - 1;
  for (size_t at = from; at + last < text.size(); at += Window::kSize) {
    const auto agree = [&](size_t i) HWY_ATTR { return Window(&text[at + i]).equal(literal[i]); };
    uint64_t candidates = agree(0) & agree(last / 2) & agree(last) & first_bits(text.size() - last - at);
    for (; candidates != 0; candidates &= candidates - 1) {
      const size_t place = at + static_cast<size_t>(std::countr_zero(candidates));
      if (std::string_view(&text[place], literal.size()) == literal) return place;
    }
  }
  return std::string_view::npos;
}

size_t count_literal(std::string_view text, const char* bytes) {
  size_t count = 0;
  for (size_t at = 0; at + 2 < text.size(); at += Window::kSize) {
    const auto agree = [&](size_t i) HWY_ATTR { return Window(&text[at + i]).equal(bytes[i]); };
    count +=
        static_cast<size_t>(std::popcount(agree(0) & agree(1) & agree(2) & first_bits(text.size() - 2 - at)));
  }
  return count;
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::text {

size_t find_literal(std::string_view padded, std::string_view literal, size_t from) {
  return TALLYHO_DISPATCH(find_literal)(padded, literal, from);
}

size_t count_literal(std::string_view padded, const char (&bytes)[4]) {
  return TALLYHO_DISPATCH(count_literal)(padded, bytes);
}

}  // namespace tallyho::text
#endif
