// Awkward text, and a plain model of how it splits.
#pragma once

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
    return std::string_view(" \t\n\v\f\r").find(text[at]) == std::string_view::npos ? Kind::letter
                                                                                    : Kind::other;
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

}  // namespace tallyho::testing
