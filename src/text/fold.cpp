// Folding seldom changes a character's length. So a text is copied with its ASCII in lower case, and the few
// other characters that may have a case are mended in place.
#include "text/fold.hpp"

#include <utf8proc.h>

#include <bit>

#include "base/simd.hpp"
#include "text/utf8.hpp"
#include "values/scanner.hpp"
#define HWY_TARGET_INCLUDE "text/fold.cpp"
#include <hwy/foreach_target.h>

#include "text/utf8-inl.hpp"

#ifndef TALLYHO_TEXT_FOLD_ONCE
#define TALLYHO_TEXT_FOLD_ONCE
namespace tallyho::text {
namespace {

constexpr size_t kLongestFolding = 3;  // In characters.

char* write_folded(char32_t code, char* to) {
  std::array<utf8proc_int32_t, kLongestFolding> folded{};
  const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(code), folded.data(),
                                             folded.size(), UTF8PROC_CASEFOLD, nullptr);
  for (const utf8proc_int32_t part : std::span(folded).first(static_cast<size_t>(count))) {
    to += utf8proc_encode_char(part, reinterpret_cast<uint8_t*>(to));
  }
  return to;
}

// Folds the character at the front of `text` into the place of its copy, if it fits exactly.
bool fold_in_place(std::string_view text, char* to) {
  const Character character = first_character(text);
  std::array<char, kLongestFolding * kLongestCharacter> buffer;
  const std::string_view folded(buffer.data(), write_folded(character.code, buffer.data()));
  if (folded.size() != character.size) return false;
  folded.copy(to, folded.size());
  return true;
}

std::string_view fold_one_by_one(std::string_view text, Arena& arena) {
  char* to = arena.reserve(CaseFolder::kGrowth * text.size());
  while (!text.empty()) {
    const char byte = text[0];
    const Character character = (byte & 0x80) != 0 ? first_character(text) : Character{};
    if (character.code != Character::kInvalid) {
      to = write_folded(character.code, to);
    } else {
      *to++ = ascii_lower(byte);
    }
    text.remove_prefix(character.size);
  }
  return arena.commit(to);
}

}  // namespace
}  // namespace tallyho::text
#endif

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

// Returns whether the text is all ASCII.
HWY_INLINE bool copy_in_lower_case(std::string_view text, char* to) {
  const hn::CappedTag<int8_t, 32> tag;
  auto high = hn::Zero(tag);
  size_t at = 0;
  do {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const int8_t*>(text.data() + at));
    const auto upper = hn::And(hn::Gt(bytes, hn::Set(tag, 'A' - 1)), hn::Lt(bytes, hn::Set(tag, 'Z' + 1)));
    hn::StoreU(hn::Or(bytes, hn::IfThenElseZero(upper, hn::Set(tag, 0x20))), tag,
               reinterpret_cast<int8_t*>(to + at));
    high =
        hn::Or(high, hn::IfThenElseZero(hn::FirstN(tag, std::min(text.size() - at, hn::Lanes(tag))), bytes));
    at += hn::Lanes(tag);
  } while (at < text.size());
  return hn::AllFalse(tag, hn::Lt(high, hn::Zero(tag)));
}

// The first bytes of the commonest characters that folding leaves alone.
HWY_INLINE uint64_t surely_folded(Window window) {
  const auto page = [&](char first, uint8_t low, uint8_t high)
                        HWY_ATTR { return window.equal(first) & window.between(low, high) >> 1; };
  const uint64_t latin = page('\xC3', 0xA0, 0xBF);
  const uint64_t greek = page('\xCE', 0xB1, 0xBF) | page('\xCF', 0x83, 0x8E);
  const uint64_t cyrillic = page('\xD0', 0xB0, 0xBF) | page('\xD1', 0x80, 0x9F);
  const uint64_t caseless =
      window.between(0xD7, 0xE0) | window.between(0xE3, 0xE9) | window.between(0xEB, 0xEE);
  return latin | greek | cyrillic | caseless | page('\xE2', 0x80, 0x83);
}

// Returns false if some character changes its length.
HWY_INLINE bool mend_multibyte(const text::CaseFolder::PairTable& pairs, std::string_view text, char* to) {
  for (size_t at = 0; at < text.size(); at += kUnicodeStride) {
    const Multibyte characters(&text[at], first_bits(text.size() - at));
    const uint64_t doubtful = ~surely_folded(Window(&text[at])) & first_bits(kUnicodeStride);
    for (uint64_t left = characters.two & doubtful; left != 0; left &= left - 1) {
      const size_t first = at + static_cast<size_t>(std::countr_zero(left));
      const uint16_t folded =
          pairs[static_cast<size_t>((text[first] & 0x1F) << 6 | (text[first + 1] & 0x3F))];
      if (folded == 0) return false;
      store(to + first, folded);
    }
    for (uint64_t left = (characters.three | characters.four) & doubtful; left != 0; left &= left - 1) {
      const size_t first = at + static_cast<size_t>(std::countr_zero(left));
      if (!text::fold_in_place(text.substr(first), to + first)) return false;
    }
  }
  return true;
}

void fold_texts(const text::CaseFolder::PairTable& pairs, std::span<std::string_view> texts, Arena& arena) {
  size_t total = Window::kSize;  // Vector stores overrun, and must not reach what is allocated next.
  for (const std::string_view text : texts) total += text.size();
  char* to = arena.reserve(total);
  arena.commit(to + total);
  for (std::string_view& text : texts) {
    const std::string_view original = text;
    const bool done = copy_in_lower_case(original, to) || mend_multibyte(pairs, original, to);
    text = done ? std::string_view(to, original.size()) : text::fold_one_by_one(original, arena);
    to += original.size();
  }
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::text {

CaseFolder::CaseFolder() {
  for (char32_t code = 0x80; code < pairs_.size(); ++code) {
    std::array<char, kLongestFolding * kLongestCharacter> folded;
    if (write_folded(code, folded.data()) == &folded[2]) pairs_[code] = load<uint16_t>(folded.data());
  }
}

void CaseFolder::fold(std::span<std::string_view> texts, Arena& arena) const {
  TALLYHO_DISPATCH(fold_texts)(pairs_, texts, arena);
}

}  // namespace tallyho::text
#endif
