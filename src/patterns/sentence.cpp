#include "patterns/sentence.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

namespace tallyho::patterns {
namespace {

// Whether the variables on the two sides of a gap are written as one.
bool fuses(std::string_view gap) { return trim_spaces(gap).empty() || gap == ":" || gap == "::"; }

// A byte of a hexadecimal dump need not have a digit.
bool is_dumped_byte(const Word& word) {
  return !word.is_variable() && word.text.size() == 2 && is_hexadecimal(word.text);
}

bool starts_run(std::span<const Word> words) {
  const auto first = std::ranges::find_if_not(words, is_dumped_byte);
  return first->is_variable() &&
         std::all_of(words.begin() + 1, first + 1, [](const Word& word) { return word.gap == " "; });
}

bool extends_run(const Word& previous, const Word& word) {
  return word.is_variable() || (word.gap == " " && word.kind != Kind::key &&
                                (is_dumped_byte(word) || (previous.is_variable() && is_unit(word.text))));
}

// The brackets that a text opens, less those that it closes.
int balance_of(std::string_view text) {
  int balance = 0;
  for (const char byte : text) {
    if (byte == '(' || byte == '[' || byte == '{') ++balance;
    if (byte == ')' || byte == ']' || byte == '}') --balance;
  }
  return balance;
}

// How much of the gap behind a run is the run's: brackets that close its own, or that an empty value has
// left.
size_t closing_size(size_t open, std::string_view gap) {
  for (const std::string_view empty : {" ()", " []"}) {
    if (gap.starts_with(empty)) return empty.size();
  }
  return std::min({open, gap.find_first_not_of(")]}"), gap.size()});
}

}  // namespace

uint64_t hash_text(std::string_view text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

uint64_t hash_term(uint64_t identity, size_t position) {
  return XXH3_64bits_withSeed(&identity, sizeof identity, position);
}

void Sentence::read(std::string_view shape) {
  const std::span<Word> words = split_words(shape, words_);
  text_size_ = size_ = 0;
  for (size_t index = 0; index + 1 < words.size(); ++size_) {
    append_gap(words[index].gap);
    extents_[size_].start = static_cast<uint16_t>(text_size_);
    if (starts_run(words.subspan(index))) {
      index = append_run(words, index);
    } else {
      append_word(words, index++);
    }
    extents_[size_].end = static_cast<uint16_t>(text_size_);
  }
  append_gap(words.back().gap);
  hash_tokens();
}

void Sentence::append(std::string_view part) { text_size_ += part.copy(&text_[text_size_], part.size()); }

void Sentence::append_gap(std::string_view gap) {
  for (size_t i = 0; i < gap.size(); ++i) {
    if (i == 0 || !is_space(gap[i]) || !is_space(gap[i - 1])) {
      text_[text_size_++] = is_space(gap[i]) ? ' ' : gap[i];
    }
  }
}

void Sentence::append_word(std::span<const Word> words, size_t index) {
  const auto [gap, word, kind] = words[index];
  append(word);
  tokens_[size_] =
      Token{.kind = kind,
            .is_assigned = gap.ends_with('=') || gap.ends_with("=\""),
            .has_colon = words[index + 1].gap.starts_with(':'),
            .opens_clause = is_capital(word[0]) && gap.ends_with(' ') && !trim_spaces(gap).empty()};
}

// Returns the index of the first word behind the run.
size_t Sentence::append_run(std::span<Word> words, size_t index) {
  Extent& extent = extents_[size_];
  // The sign of `<1 ms`.
  if (text(0, extent.start).ends_with(" <") && !words[index + 1].gap.starts_with('>')) --extent.start;
  append(words[index].is_variable() ? kWildcard : words[index].text);
  int open = 0;  // A run ends with the brackets that it stands in.
  for (++index; extends_run(words[index - 1], words[index]); ++index) {
    const Word& word = words[index];
    if (open + balance_of(word.gap) < 0) break;
    open += balance_of(word.gap);
    if (words[index - 1].is_variable() && word.is_variable() && fuses(word.gap)) continue;
    append_gap(word.gap);
    append(word.is_variable() ? kWildcard : word.text);
  }
  std::string_view& gap = words[index].gap;
  const size_t closing = closing_size(static_cast<size_t>(open), gap);
  append(gap.substr(0, closing));
  gap.remove_prefix(closing);
  tokens_[size_] = Token{.kind = Kind::variable};
  return index;
}

void Sentence::hash_tokens() {
  frame_ = hash_ = 0;
  size_t done = 0;
  for (size_t i = 0; i < size_; done = extents_[i++].end) {
    frame_ += hash_text(text(done, extents_[i].start), i);
    tokens_[i].spelling = hash_text(text(extents_[i].start, extents_[i].end)) >> 7;
    hash_ += hash_term(tokens_[i].identity(), i);
  }
  frame_ += hash_text(text(done, text_size_), size_);
  hash_ += frame_;
}

char* Sentence::write(const Mask& mask, char* to) const {
  char* const start = to;
  // Wildcards that come to stand side by side are written as one.
  const auto put = [&](std::string_view part) {
    const size_t last =
        part.starts_with(kWildcard) ? std::string_view(start, to).rfind(kWildcard) : std::string_view::npos;
    if (last != std::string_view::npos && fuses({start + last + kWildcard.size(), to})) to = start + last;
    to += part.copy(to, part.size());
  };
  size_t done = 0;
  for (size_t i = 0; i < size_; done = extents_[i++].end) {
    put(text(done, extents_[i].start));
    put(mask[i] ? kWildcard : text(extents_[i].start, extents_[i].end));
  }
  put(text(done, text_size_));
  return to;
}

}  // namespace tallyho::patterns
