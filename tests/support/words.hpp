// Awkward text, and a plain model of how it splits.
#pragma once

#include <algorithm>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tallyho/query.hpp"
#include "text/alphabet.hpp"
#include "text/utf8.hpp"

namespace tallyho::testing {

inline std::string random_prose(std::mt19937& random, size_t pieces) {
  static const std::vector<std::string_view> kPieces{" ",
                                                     " ",
                                                     "\n",
                                                     "\r\n",
                                                     "\t",
                                                     "\v",
                                                     ",",
                                                     "_",
                                                     "'",
                                                     "’",
                                                     "—",
                                                     "。",
                                                     "×",
                                                     "😀",
                                                     {"\0", 1},
                                                     "a",
                                                     "Z",
                                                     "7",
                                                     "word",
                                                     "é",
                                                     "É",
                                                     "ß",
                                                     "İ",
                                                     "ΐ",
                                                     "ς",
                                                     "Σ",
                                                     "мир",
                                                     "Ж",
                                                     "\u0301",
                                                     "\u0323",
                                                     "\u00AD",
                                                     "\u200C",
                                                     "\u200B",
                                                     "\u200E",
                                                     "\uFE0F",
                                                     "\u094D",
                                                     "\u1112\u1161",
                                                     "\uF900",
                                                     "ẞ",
                                                     "Ệ",
                                                     "\u212A",
                                                     "ﬃ",
                                                     "ก",
                                                     "の",
                                                     "한",
                                                     "三",
                                                     "中",
                                                     "々",
                                                     "㐀",
                                                     "䷀",
                                                     "𠀀",
                                                     "𐐀",
                                                     "\xFF",
                                                     "\x80",
                                                     "\xD0",
                                                     "\xE4\xB8",
                                                     "\xC0\x80",
                                                     "\xE0\x9F\x80",
                                                     "\xED\xA0\x80",
                                                     "\xF0\x8F\x80\x80",
                                                     "\xF4\x90\x80\x80"};
  // A few kinds at a time, so that long runs and close neighbours both occur.
  std::vector<std::string_view> kinds(1 + random() % 12);
  for (std::string_view& kind : kinds) kind = kPieces[random() % kPieces.size()];
  std::string text;
  while (pieces-- > 0) text += kinds[random() % kinds.size()];
  return text;
}

inline std::vector<std::string> model_words(std::string_view text, Split split) {
  using Kind = text::Alphabet::Kind;
  const auto kind_at = [&](size_t at) {
    if (at >= text.size()) return Kind::other;
    if (split == Split::words) return text::Alphabet::kind_of(text::first_character(text.substr(at)).code);
    return !std::string_view(" \t\n\v\f\r").contains(text[at]) ? Kind::letter : Kind::other;
  };
  std::vector<std::string> words;
  bool open = false;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = text::first_character(text.substr(at));
    const bool joins = open && (code == '\'' || code == U'’') && kind_at(at + size) == Kind::letter;
    const Kind kind = joins ? Kind::letter : kind_at(at);
    if (kind == Kind::han || (kind == Kind::letter && !open)) words.emplace_back();
    if (kind != Kind::other) words.back() += text.substr(at, size);
    open = kind == Kind::letter;
    at += size;
  }
  return words;
}

inline std::string model_normal_form(std::string_view word) {
  std::string kept;
  size_t size = 0;
  for (int previous_class = 0; !word.empty();) {
    const auto [code, bytes] = text::first_character(word);
    const bool is_inner = text::is_apostrophe(code) || text::is_joiner(code);
    const bool is_dropped =
        (text::is_invisible(code) && !is_inner) || (kept.empty() && (is_inner || text::is_mark(code)));
    if (!is_dropped) kept += word.substr(0, bytes);
    if (!is_dropped && (!is_inner || (text::is_joiner(code) && previous_class == 9))) size = kept.size();
    previous_class = utf8proc_get_property(static_cast<int>(code))->combining_class;
    word.remove_prefix(bytes);
  }
  kept.resize(size);
  const std::unique_ptr<uint8_t, decltype(&free)> nfc(
      utf8proc_NFC(reinterpret_cast<const uint8_t*>(kept.c_str())), free);
  return reinterpret_cast<const char*>(nfc.get());
}

// The words as they are counted.
inline std::vector<std::string> model_keys(std::string_view text, Split split) {
  std::vector<std::string> words = model_words(text, split);
  if (split == Split::words) std::ranges::transform(words, words.begin(), model_normal_form);
  std::erase(words, "");
  return words;
}

}  // namespace tallyho::testing
