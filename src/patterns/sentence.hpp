// A shape as a row of tokens, which are what patterns are learnt from. A token is a word, or a run of
// variables with their units and the punctuation between them. So `5 bytes`, `1.2 MB (80%)` and `1, 2, 3` are
// one token each, and messages do not differ by those.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>

#include "patterns/shape.hpp"
#include "patterns/words.hpp"

namespace tallyho::patterns {

struct Token {
  uint64_t spelling : 57;  // A hash.
  Kind kind : 3;
  bool is_assigned : 1;   // It follows an equals sign.
  bool has_colon : 1;     // A colon follows it.
  bool opens_clause : 1;  // It has a capital, and follows punctuation and a space.
  bool is_merged : 1;     // It is a word that was found to vary.

  bool varies() const { return kind == Kind::variable || is_merged; }
  // All that vary are alike.
  uint64_t identity() const { return varies() ? 0 : spelling; }
};

// It is the same in every run.
uint64_t hash_text(std::string_view text, uint64_t seed = 0);

// The hash of a sentence is that of its frame, which is the text between its tokens, plus a term for each
// token. So one token can be changed or left out in constant time.
uint64_t hash_term(uint64_t identity, size_t position);

// The tokens that a pattern writes as one wildcard each.
using Mask = std::bitset<kMostWords>;

// Can be used again and again.
class Sentence {
 public:
  static constexpr size_t kLongestText = kLongestShape + kMostWords * kWildcard.size();

  void read(std::string_view shape);

  std::span<const Token> tokens() const { return std::span(tokens_).first(size_); }
  uint64_t frame() const { return frame_; }
  uint64_t hash() const { return hash_; }

  // Writes the pattern, of at most longest_pattern() bytes, and returns its end.
  char* write(const Mask& mask, char* to) const;
  size_t longest_pattern() const { return text_size_ + size_ * kWildcard.size(); }

 private:
  struct Extent {
    uint16_t start;
    uint16_t end;
  };

  std::string_view text(size_t start, size_t end) const { return {&text_[start], end - start}; }
  void append(std::string_view part);
  void append_gap(std::string_view gap);
  void append_word(std::span<const Word> words, size_t index);
  size_t append_run(std::span<Word> words, size_t index);
  void hash_tokens();

  std::array<Word, kMostWords + 1> words_;
  std::array<char, kLongestText> text_;  // The shape with single spaces, and a wildcard for each variable.
  size_t text_size_ = 0;
  std::array<Token, kMostWords> tokens_;
  std::array<Extent, kMostWords> extents_;  // In the text.
  size_t size_ = 0;
  uint64_t frame_ = 0;
  uint64_t hash_ = 0;
};

}  // namespace tallyho::patterns
