// Splits a shape into words, and finds the variables that take more to see than a digit.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "patterns/lexicon.hpp"

namespace tallyho::patterns {

// A wildcard stands for the last of this many words and for all that follows it.
constexpr size_t kMostWords = 256;

struct Word {
  std::string_view gap;  // The white space and punctuation before it.
  std::string_view text;
  Kind kind = Kind::plain;

  bool is_variable() const { return kind == Kind::variable; }
};

// Returns the start of `room`. The last element is no word: it has only the gap at the end of the shape.
std::span<Word> split_words(std::string_view shape, std::array<Word, kMostWords + 1>& room);

}  // namespace tallyho::patterns
