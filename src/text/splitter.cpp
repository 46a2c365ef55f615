// A scanner turns each window of the text into masks of where words start and end. One loop turns the masks
// into views.
#include "text/splitter.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/bytes.hpp"
#include "base/simd.hpp"
#include "text/utf8.hpp"
#define HWY_TARGET_INCLUDE "text/splitter.cpp"
#include <hwy/foreach_target.h>

#include "text/utf8-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::HWY_NAMESPACE {

struct WordBounds {
  uint64_t starts = 0;
  uint64_t ends = 0;  // Just past each word.
};

class TokenScanner {
 public:
  static constexpr size_t kStride = Window::kSize;

  HWY_INLINE WordBounds scan(const char* text, uint64_t present) {
    const Window window(text);
    const uint64_t inside = ~(window.equal(' ') | window.between('\t', '\r')) & present;
    const uint64_t follows = inside << 1 | carry_;
    carry_ = inside >> (kStride - 1);
    return {inside & ~follows, follows & ~inside};
  }

 private:
  uint64_t carry_ = 0;
};

class WordScanner {
 public:
  static constexpr size_t kStride = kUnicodeStride;

  explicit WordScanner(const text::Alphabet& alphabet) : alphabet_(alphabet) {}

  HWY_INLINE WordBounds scan(const char* text, uint64_t present) {
    const Window window(text);
    Classes classes{.letters =
                        (window.between('a', 'z') | window.between('A', 'Z') | window.between('0', '9')) &
                        present};
    if ((window.between(0x80, 0xFF) & present) != 0) classify_multibyte(text, present, classes);

    const uint64_t letters = classes.letters | inside_ >> kStride;
    const uint64_t carry = inside_ >> (kStride - 1) & 1;
    const uint64_t after_letter = letters << 1 | carry;
    const uint64_t curly = classes.curly_apostrophes & after_letter & letters >> 3;
    inside_ = letters | (window.equal('\'') & after_letter & letters >> 1) | curly | curly << 1 | curly << 2;
    han_ends_ = classes.han_ends | han_ends_ >> kStride;

    const uint64_t follows = inside_ << 1 | carry;
    return {((inside_ & ~follows) | classes.han) & first_bits(kStride),
            ((follows & ~inside_) | han_ends_) & first_bits(kStride)};
  }

 private:
  struct Classes {
    uint64_t letters = 0;            // All their bytes.
    uint64_t curly_apostrophes = 0;  // Their first bytes.
    uint64_t han = 0;                // Likewise.
    uint64_t han_ends = 0;
  };

  // A text keeps to a few runs of Unicode. So look up one character, settle all in the window that are of
  // its run, and repeat. Han and Hangul are too wide for that, and are known by their first bytes.
  HWY_INLINE void classify_multibyte(const char* text, uint64_t present, Classes& classes) const {
    using Kind = text::Alphabet::Kind;
    const Window window(text);
    const Multibyte characters(text, present);
    uint64_t letters = 0;
    if (characters.three != 0) {
      const uint64_t first_page = window.equal('\xE4') & window.between(0xB8, 0xBF) >> 1;
      classes.han = characters.three & (first_page | window.between(0xE5, 0xE9));
      letters = characters.three & window.between(0xEB, 0xEC);
      classes.curly_apostrophes =
          window.equal('\xE2') & window.equal('\x80') >> 1 & window.equal('\x99') >> 2;
    }
    for (uint64_t unknown = characters.all() & ~(letters | classes.han); unknown != 0;) {
      const char* first = text + std::countr_zero(unknown);
      const auto size = static_cast<size_t>(std::countl_one(static_cast<uint8_t>(*first)));
      uint64_t alike = unknown;
      char32_t code = *first & (0x7F >> size);
      for (size_t i = 1; i < size; ++i) {
        alike &= window.equal(first[i - 1]) >> (i - 1);
        code = code << 6 | (first[i] & 0x3F);
      }
      const auto run = alphabet_.run_at(code);
      const auto last = static_cast<uint8_t>(first[size - 1]);
      alike &=
          window.between(static_cast<uint8_t>(last - run.before), static_cast<uint8_t>(last + run.after)) >>
          (size - 1);
      letters |= run.kind == Kind::letter ? alike : 0;
      classes.han |= run.kind == Kind::han ? alike : 0;
      unknown &= ~alike;
    }
    classes.letters |= characters.bytes(letters);
    classes.han_ends = characters.after(classes.han);
  }

  const text::Alphabet& alphabet_;
  uint64_t inside_ = 0;  // The latest window's, of which the next one inherits the overlap.
  uint64_t han_ends_ = 0;
};

// Stores more positions than prose is likely to have, so that no branch depends on how many there are.
HWY_INLINE size_t store_word_bounds(uint64_t mask, size_t base, size_t* positions) {
  const auto count = static_cast<size_t>(std::popcount(mask));
  const auto store_four = [&]() HWY_ATTR {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; ++i, mask &= mask - 1) {
      *positions++ = base + static_cast<size_t>(std::countr_zero(mask));
    }
  };
  store_four();
  store_four();
  do store_four();
  while (mask != 0);
  return count;
}

template <class Scanner>
HWY_INLINE size_t split_with(Scanner scanner, std::string_view& rest, std::span<std::string_view> words) {
  const std::string_view text = rest;
  std::array<size_t, kBatchSize + Window::kSize> starts;
  std::array<size_t, kBatchSize + Window::kSize> ends;
  size_t started = 0;
  size_t ended = 0;
  for (size_t at = 0; at <= text.size() && ended < words.size(); at += Scanner::kStride) {
    const WordBounds bounds = scanner.scan(text.data() + at, first_bits(text.size() - at));
    started += store_word_bounds(bounds.starts, at, &starts[started]);
    ended += store_word_bounds(bounds.ends, at, &ends[ended]);
  }
  const size_t count = std::min(ended, words.size());
  for (size_t i = 0; i < count; ++i) words[i] = {text.data() + starts[i], ends[i] - starts[i]};
  rest.remove_prefix(count == words.size() ? ends[count - 1] : text.size());
  return count;
}

size_t split_tokens(std::string_view& text, std::span<std::string_view> words) {
  return split_with(TokenScanner(), text, words);
}

size_t split_words(const text::Alphabet& alphabet, std::string_view& text,
                   std::span<std::string_view> words) {
  return split_with(WordScanner(alphabet), text, words);
}

}  // namespace tallyho::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::text {
namespace {

bool is_apostrophe(char32_t code) { return code == '\'' || code == U'’'; }

// Whether the byte at `at` is provably part of no character.
bool is_stray(std::string_view piece, size_t at) {
  if (!is_continuation(piece[at])) return at + kLongestCharacter <= piece.size();
  for (size_t back = 1; back < kLongestCharacter; ++back) {
    if (back > at) return false;
    if (is_continuation(piece[at - back])) continue;
    return at - back + kLongestCharacter <= piece.size() &&
           first_character(piece.substr(at - back)).size <= back;
  }
  return true;
}

// Whether no word can go on past the character at `at`.
bool ends_any_word(std::string_view piece, size_t at, Character character) {
  if (character.code == Character::kInvalid) return is_stray(piece, at);
  if (!is_apostrophe(character.code)) return Alphabet::kind_of(character.code) != Alphabet::Kind::letter;
  const std::string_view next = piece.substr(at + character.size);
  return !next.empty() && is_apostrophe(first_character(next).code);
}

}  // namespace

Splitter::Splitter(Split split) : alphabet_(split == Split::words ? std::make_unique<Alphabet>() : nullptr) {}

size_t Splitter::split(std::string_view& text, std::span<std::string_view> words) const {
  return alphabet_ ? TALLYHO_DISPATCH(split_words)(*alphabet_, text, words)
                   : TALLYHO_DISPATCH(split_tokens)(text, words);
}

size_t Splitter::last_cut(std::string_view piece) const {
  for (size_t at = piece.size(); at-- > 0;) {
    if (piece[at] == ' ' || (piece[at] >= '\t' && piece[at] <= '\r')) return at + 1;
    if (!alphabet_) continue;
    const Character character = first_character(piece.substr(at));
    if (ends_any_word(piece, at, character)) return at + character.size;
  }
  return std::string_view::npos;
}

}  // namespace tallyho::text
#endif
