#include "select/word_writer.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::select {
namespace {

// A batch ends early once its n-grams, or its folded texts, take this much.
constexpr size_t kCopiedBytes = 8 * kKiB;
// Text that will be copied is taken in pieces of this size, or little more than a word.
constexpr size_t kWordPiece = 4 * kKiB;

size_t word_columns(const Recipe& recipe) { return recipe.keys.size() + (recipe.replacers.empty() ? 0 : 1); }

// Whether nothing but a line end lies between them.
bool are_neighbours(std::string_view line, std::string_view next) {
  const char* const end = line.data() + line.size();
  return next.data() == end + (*end == '\r' ? 2 : 1);
}

void keep_edge(std::string_view words, std::string& edge, Charge& charge) {
  charge.resize(charge.bytes() + words.size());
  edge = words;
}

}  // namespace

size_t WordWriter::footprint(const Recipe& recipe, size_t longest_word) {
  const size_t arena = 2 * kCopiedBytes + longest_word + longest_word / 2;
  // A long word may also be among the joiner's recent ones, in the edges, and twice in a Seam.
  const size_t ngrams = arena + (recipe.words_cross_lines() ? 4 : 1) * longest_word;
  const bool folds = recipe.folds_before_splitting();
  const size_t usual = (recipe.ngrams > 1 ? ngrams : 0) + (folds ? arena : 0);
  return TextColumns::footprint(word_columns(recipe)) + ValueColumns::footprint(recipe) +
         std::max(usual, folds ? arena + text::CaseFolder::kGrowth * longest_word : 0);
}

WordWriter::WordWriter(const Recipe& recipe, Budget& budget, KeyWriter& keys)
    : recipe_(recipe),
      budget_(budget),
      keys_(keys),
      columns_(budget, word_columns(recipe)),
      values_(recipe, budget),
      joiner_(recipe.ngrams, budget),
      ngrams_(budget),
      folded_(budget),
      edges_{.charge = {budget, 0}} {
  for (const Column& column : columns_.all().first(recipe.keys.size())) fields_.push_back(&column);
}

void WordWriter::write(const KeyWriter::Draft& rows) {
  const Column& texts = *rows.fields.back();
  for (size_t row = 0; row < rows.size; ++row) {
    if (recipe_.words_cross_lines()) {
      const char* const start = texts[row].data();
      while (row + 1 < rows.size && are_neighbours(texts[row], texts[row + 1])) ++row;
      add_text({start, texts[row].data() + texts[row].size()}, [](size_t) {});
    } else {
      add_text(texts[row], [&](size_t count) { inherit(rows, row, count); });
      joiner_.forget();
    }
  }
  flush();
}

void WordWriter::write(std::string_view text) {
  add_text(text, [](size_t) {});
  flush();
}

// `complete` is told how many keys have just been put after those of the batch.
void WordWriter::add_text(std::string_view text, const auto& complete) {
  while (!text.empty()) {
    std::string_view piece = take_piece(text);
    while (!piece.empty()) {
      const size_t count = add_words(piece);
      complete(count);
      size_ += count;
      if (size_ == kBatchSize || ngrams_.used() >= kCopiedBytes) flush();
    }
  }
}

// Takes whole words from the front of the text, and folds them if that is to be done here.
std::string_view WordWriter::take_piece(std::string_view& text) {
  if (recipe_.ngrams == 1 && !recipe_.folds_before_splitting()) return std::exchange(text, {});
  size_t size = std::string_view::npos;
  for (size_t most = kWordPiece; size == std::string_view::npos; most += most / 4) {
    size = most < text.size() ? recipe_.splitter->last_cut(text.substr(0, most)) : text.size();
  }
  const std::string_view piece = text.substr(0, size);
  text.remove_prefix(size);
  if (!recipe_.folds_before_splitting()) return piece;
  if (folded_.used() + size >= kCopiedBytes) {
    flush();
    folded_.clear();
  }
  return recipe_.folder->fold(piece, folded_);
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
