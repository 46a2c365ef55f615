#pragma once

#include <string_view>

#include "batch/column_batch.hpp"
#include "select/projection.hpp"
#include "text/matcher.hpp"

namespace tallyho::select {

// --all-matches: makes a row of each match of the regex, with the other fields of its record. A match of no
// text does not count.
class MatchExpander {
 public:
  MatchExpander(const Projection& projection, Budget& budget);

  // Takes over the rows of a parsed batch.
  void load(const ColumnBatch& batch);
  // Fills the batch with the next matches. Returns false if there are no more.
  bool next(ColumnBatch& batch, BatchScope& scope);

 private:
  bool find_next(bool by_line);

  const Projection& projection_;
  text::Matcher matcher_;  // Its own, since a search goes on from one batch to the next.
  TextColumns loaded_;     // The records, then the batch's other columns.
  size_t size_ = 0;
  size_t row_ = 0;
  bool is_searching_ = false;
  std::string_view unsearched_;  // The record's lines, from the one being searched.
};

}  // namespace tallyho::select
