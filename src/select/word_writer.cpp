#include "select/word_writer.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::select {
namespace {

constexpr size_t kNgramBytes = 8 * kKiB;

size_t word_columns(const Recipe& recipe) { return recipe.keys.size() + (recipe.replacers.empty() ? 0 : 1); }

void keep_edge(std::string_view words, std::string& edge, Charge& charge) {
  charge.resize(charge.bytes() + words.size());
  edge = words;
}

}  // namespace

size_t WordWriter::footprint(const Recipe& recipe, size_t chunk_size) {
  return TextColumns::footprint(word_columns(recipe)) + ValueColumns::footprint(recipe) +
         (recipe.ngrams > 1 ? 2 * kNgramBytes + chunk_size : 0);
}

WordWriter::WordWriter(const Recipe& recipe, Budget& budget, KeyWriter& keys)
    : recipe_(recipe),
      budget_(budget),
      keys_(keys),
      columns_(budget, word_columns(recipe)),
      values_(recipe, budget),
      joiner_(recipe.ngrams, budget),
      ngrams_(budget),
      edges_{.charge = {budget, 0}} {
  for (const Column& column : columns_.all().first(recipe.keys.size())) fields_.push_back(&column);
}

void WordWriter::write(const KeyWriter::Draft& rows) {
  const bool apart = !recipe_.words_cross_lines();
  for (size_t row = 0; row < rows.size; ++row) {
    for (std::string_view text = (*rows.fields.back())[row]; !text.empty();) {
      const size_t count = add_words(text);
      if (apart) inherit(rows, row, count);
      size_ += count;
      if (full()) flush();
    }
    if (apart) joiner_.forget();
  }
  flush();
}

void WordWriter::write(std::string_view text) {
  while (!text.empty()) {
    size_ += add_words(text);
    if (full()) flush();
  }
  flush();
}

// Puts keys from the front of the text after those of the batch, and returns how many.
size_t WordWriter::add_words(std::string_view& text) {
  std::span<std::string_view> words = std::span(columns_[fields_.size() - 1]).subspan(size_);
  words = words.first(recipe_.splitter->split(text, words));
  const size_t count = words.size() - std::min(words.size(), joiner_.lacking());
  if (!recipe_.replacers.empty()) std::ranges::copy(words.last(count), &columns_.all().back()[size_]);
  if (recipe_.ngrams == 1) return count;

  joiner_.join(words, ngrams_);
  if (count > 0 && edges_.head.empty() && recipe_.words_cross_lines()) {
    keep_edge(words[0].substr(0, words[0].rfind(' ')), edges_.head, edges_.charge);
  }
  return count;
}

void WordWriter::inherit(const KeyWriter::Draft& rows, size_t row, size_t count) {
  const auto repeat = [&](const auto& from, auto& to) { std::fill_n(&to[size_], count, from[row]); };
  if (recipe_.has_group) repeat(*rows.fields[0], columns_[0]);
  if (!recipe_.replacers.empty()) repeat(rows.places, columns_.all().back());
  for (size_t i = 0; i < recipe_.numbers.size(); ++i) repeat(rows.values.numbers[i], values_.numbers[i]);
  for (size_t i = 0; i < recipe_.texts.size(); ++i) repeat(rows.values.texts[i], values_.texts[i]);
}

bool WordWriter::full() const { return size_ == kBatchSize || ngrams_.used() >= kNgramBytes; }

void WordWriter::flush() {
  keys_.write({fields_, values_, columns_.all().back(), std::exchange(size_, 0)});
  ngrams_.clear();
}

Edges WordWriter::end_stream() {
  keep_edge(joiner_.recent(), edges_.head.empty() ? edges_.head : edges_.tail, edges_.charge);
  joiner_.forget();
  return std::exchange(edges_, {.charge = {budget_, 0}});
}

}  // namespace tallyho::select
