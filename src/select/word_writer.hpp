#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "memory/arena.hpp"
#include "select/columns.hpp"
#include "select/key_writer.hpp"
#include "select/ngrams.hpp"
#include "select/report.hpp"

namespace tallyho::select {

// Makes a key of each token, word or n-gram, and gathers them into full batches for a KeyWriter.
class WordWriter {
 public:
  static size_t footprint(const Recipe& recipe, size_t longest_word);

  WordWriter(const Recipe& recipe, Budget& budget, KeyWriter& keys);

  // Splits the last field of each row. Its words take the row's group and values.
  void write(const KeyWriter::Draft& rows);
  // Splits padded text that goes on from the last, where words cross lines.
  void write(std::string_view text);

  // Ends a stream of n-grams, and returns its first and last words.
  Edges end_stream();

 private:
  void add_text(std::string_view text, const auto& complete);
  std::string_view take_piece(std::string_view& text);
  size_t add_words(std::string_view& text);
  void inherit(const KeyWriter::Draft& rows, size_t row, size_t count);
  void flush();

  const Recipe& recipe_;
  Budget& budget_;
  KeyWriter& keys_;
  TextColumns columns_;  // The fields of the keys, then their places if they are needed.
  std::vector<const Column*> fields_;
  ValueColumns values_;
  size_t size_ = 0;

  NgramJoiner joiner_;
  Arena ngrams_;
  Arena folded_;
  Edges edges_;
};

}  // namespace tallyho::select
