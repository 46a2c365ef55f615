#include "select/word_writer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "text/json_string.hpp"
#include "text/normal_form.hpp"
#include "text/utf8.hpp"

namespace tallyho::select {
namespace {

// A batch ends early once its rewritten words, or the texts that were copied for it, take this much.
constexpr size_t kCopiedBytes = 8 * kKiB;
// Text that will be copied is taken in pieces of this size, or little more than a word.
constexpr size_t kWordPiece = 4 * kKiB;

size_t word_columns(const Projection& projection) {
  return projection.keys.size() + (projection.replacers.empty() ? 0 : 1);
}

// Where the line behind this one starts.
const char* start_of_next(std::string_view line) {
  const char* const end = line.data() + line.size();
  return end + (*end == '\r' ? 2 : 1);
}

// The run of bytes between white space that has the one at `at`.
std::string_view token_around(std::string_view text, size_t at) {
  constexpr std::string_view kSpaces = " \t\n\v\f\r";
  constexpr size_t kMostBefore = 40;
  const size_t start = std::max(text.find_last_of(kSpaces, at) + 1, at - std::min(at, kMostBefore));
  return text.substr(start, text.find_first_of(kSpaces, at) - start);
}

void keep_edge(std::string_view words, std::string& edge, Charge& charge) {
  charge.resize(charge.bytes() + words.size());
  edge = words;
}

// For a batch's copies and one long word, in an arena that grows by half.
constexpr Need kCopies{2 * kCopiedBytes, 1.5};

// NFC at most doubles a word. A long word of an n-gram is also among the joiner's recent ones, and where
// n-grams cross lines, in the edges and twice in an NgramStitcher.
Need rewritten_need(const Projection& projection) {
  const double normalized = projection.splits_words() ? 2 : 0;
  if (projection.ngrams == 1) return {.records = normalized};
  return {kCopies.bytes, kCopies.records + normalized + (projection.words_cross_lines() ? 4 : 1)};
}

// A text that folding makes much longer is copied again. The room for n-grams serves for that too.
Need folded_need(const Projection& projection) {
  if (!projection.folds_before_splitting()) return {};
  return {kCopies.bytes, kCopies.records + (projection.ngrams == 1 ? text::CaseFolder::kGrowth : 0)};
}

}  // namespace

WordWriter::WordWriter(const Projection& projection, Budget& budget, KeyWriter& keys)
    : projection_(projection),
      budget_(budget),
      keys_(keys),
      columns_(budget, word_columns(projection)),
      values_(projection.make_value_columns(budget)),
      joiner_(projection.ngrams, budget),
      rewritten_(budget, rewritten_need(projection)),
      folded_(budget, folded_need(projection)),
      unescaped_(budget, {.records = projection.request.fields.empty() ? 0.0 : 1.0}),
      edges_{.charge = {budget, 0}} {
  for (const Column& column : columns_.all().first(projection.keys.size())) fields_.push_back(&column);
}

void WordWriter::start(std::string_view chunk_text, BatchScope& scope) {
  unread_ = chunk_text;
  scope_ = &scope;
}

void WordWriter::write(const KeyWriter::Rows& rows) {
  if (projection_.words_cross_lines() && !scope_->style.holds_json) return add_lines(rows);
  const bool may_be_json =
      scope_->style.holds_json && projection_.keys.back().kind != ColumnRef::Kind::derived;
  const Column& texts = *rows.fields.back();
  for (size_t row = 0; row < rows.size; ++row) {
    const auto complete = [&](size_t count) { inherit(rows, row, count); };
    if (may_be_json && text::holds_json_strings(texts[row], rows.places[row])) {
      add_json_strings(texts[row], rows.places[row], complete);
    } else {
      add_text(texts[row], rows.places[row], complete);
      break_stream();
    }
  }
  flush();
}

void WordWriter::write(std::string_view text) {
  unread_ = {};
  add_text(text, std::nullopt, [](size_t) {});
  flush();
}

// Splits neighbouring lines as one text. No n-gram spans a line that was removed.
void WordWriter::add_lines(const KeyWriter::Rows& rows) {
  const Column& lines = *rows.fields.back();
  for (size_t row = 0; row < rows.size; ++row) {
    const char* const start = lines[row].data();
    if (start != unread_.data()) break_stream();
    while (row + 1 < rows.size && lines[row + 1].data() == start_of_next(lines[row])) ++row;
    add_text({start, lines[row].data() + lines[row].size()}, std::nullopt, [](size_t) {});
    unread_.remove_prefix(
        std::min(static_cast<size_t>(start_of_next(lines[row]) - unread_.data()), unread_.size()));
  }
  flush();
}

// No n-gram spans two strings.
void WordWriter::add_json_strings(std::string_view container, std::string_view place, const auto& complete) {
  while (std::optional<std::string_view> text = text::take_json_string(container)) {
    if (text->contains('\\')) {
      make_room(unescaped_, text->size());
      text = unescaped_.commit(text::unescape_json(unescaped_.reserve(text->size()), *text));
    }
    add_text(*text, place, complete);
    break_stream();
  }
}

// The text needs a `place` unless it lies in the chunk. `complete` is told how many keys have just been put
// after those of the batch.
void WordWriter::add_text(std::string_view text, std::optional<std::string_view> place,
                          const auto& complete) {
  while (!text.empty()) {
    const std::string_view piece = take_piece(text);
    bool all_valid = true;
    for (std::string_view rest = fold(piece); !rest.empty();) {
      const size_t count = add_words(rest, all_valid);
      complete(count);
      size_ += count;
      if (size_ == kBatchSize || rewritten_.used() >= kCopiedBytes) flush();
    }
    if (!all_valid) report_invalid_bytes(piece, place);
  }
}

// Takes whole words from the front of the text.
std::string_view WordWriter::take_piece(std::string_view& text) const {
  if (projection_.ngrams == 1 && !projection_.folds_before_splitting()) return std::exchange(text, {});
  size_t size = std::string_view::npos;
  for (size_t most = kWordPiece; size == std::string_view::npos; most += most / 4) {
    size = most < text.size() ? projection_.splitter->last_cut(text.substr(0, most)) : text.size();
  }
  return std::exchange(text, text.substr(size)).substr(0, size);
}

// Folds the piece if that is to be done here.
std::string_view WordWriter::fold(std::string_view piece) {
  if (!projection_.folds_before_splitting()) return piece;
  make_room(folded_, piece.size());
  return projection_.folder->fold(piece, folded_, projection_.apostrophes());
}

// For an arena whose texts the batch's words point into.
void WordWriter::make_room(Arena& texts, size_t size) {
  if (texts.used() + size < kCopiedBytes) return;
  flush();
  texts.clear();
}

// Puts keys from the front of the text after those of the batch, and returns how many.
size_t WordWriter::add_words(std::string_view& text, bool& all_valid) {
  std::span<std::string_view> words = std::span(columns_[fields_.size() - 1]).subspan(size_);
  size_t bytes = text.size();
  const text::Splitter::Found found = projection_.splitter->split(text, words);
  bytes -= text.size();
  all_valid &= found.all_valid;
  words = words.first(found.count);
  // An n-gram is placed by its last word, or by one nearby where some were no words after all.
  if (!projection_.replacers.empty()) {
    std::ranges::copy(words.subspan(std::min(words.size(), joiner_.lacking())),
                      &columns_.all().back()[size_]);
  }
  if (!found.all_plain) {
    words = normalize(words);
    bytes = std::transform_reduce(words.begin(), words.end(), size_t{0}, std::plus(), std::ranges::size);
  }
  if (projection_.ngrams == 1) return words.size();

  const size_t count = words.size() - std::min(words.size(), joiner_.lacking());
  joiner_.join(words, bytes, rewritten_);
  if (count > 0 && !edges_.apart && projection_.words_cross_lines()) {
    keep_edge(words[0].substr(0, words[0].rfind(' ')), edges_.head, edges_.charge);
    edges_.apart = true;
  }
  return count;
}

std::span<std::string_view> WordWriter::normalize(std::span<std::string_view> words) {
  size_t kept = 0;
  for (const std::string_view word : words) {
    words[kept] = text::normal_form(word, *projection_.splitter->alphabet(), rewritten_);
    kept += words[kept].empty() ? 0 : 1;
  }
  return words.first(kept);
}

void WordWriter::report_invalid_bytes(std::string_view piece, std::optional<std::string_view> place) {
  const text::InvalidBytes invalid = text::find_invalid_bytes(piece);
  scope_->totals.invalid_bytes += invalid.count;
  scope_->problems.note(place.value_or(piece.substr(invalid.first)), [&] {
    return concat(quote(token_around(piece, invalid.first)),
                  " is not UTF-8; name the encoding, as in --encoding windows-1252");
  });
}

// The next word starts new n-grams.
void WordWriter::break_stream() {
  if (projection_.ngrams_cross_lines() && !std::exchange(edges_.apart, true)) {
    keep_edge(joiner_.recent(), edges_.head, edges_.charge);
  }
  joiner_.forget();
}

void WordWriter::inherit(const KeyWriter::Rows& rows, size_t row, size_t count) {
  const auto repeat = [&](const auto& from, auto& to) { std::fill_n(&to[size_], count, from[row]); };
  if (projection_.has_group) repeat(*rows.fields[0], columns_[0]);
  if (!projection_.replacers.empty()) repeat(rows.places, columns_.all().back());
  for (size_t i = 0; i < projection_.numbers.size(); ++i) repeat(rows.values.numbers[i], values_.numbers[i]);
  for (size_t i = 0; i < projection_.texts.size(); ++i) repeat(rows.values.texts[i], values_.texts[i]);
}

void WordWriter::flush() {
  keys_.write({fields_, values_, columns_.all().back(), std::exchange(size_, 0)});
  rewritten_.clear();
}

Edges WordWriter::end_stream() {
  if (!unread_.empty()) break_stream();
  keep_edge(joiner_.recent(), edges_.apart ? edges_.tail : edges_.head, edges_.charge);
  joiner_.forget();
  return std::exchange(edges_, {.charge = {budget_, 0}});
}

}  // namespace tallyho::select
