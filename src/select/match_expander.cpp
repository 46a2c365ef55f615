#include "select/match_expander.hpp"

#include <algorithm>

#include "base/lines.hpp"

namespace tallyho::select {

MatchExpander::MatchExpander(const Projection& projection, Budget& budget)
    : projection_(projection),
      matcher_(budget, projection.most_captures()),
      loaded_(budget, 1 + projection.request.columns() + projection.derived_columns) {
  budget.declare(text::ValidCopy::need());
}

void MatchExpander::load(const ColumnBatch& batch) {
  size_ = batch.size();
  std::copy_n(batch.parsed.records.begin(), size_, loaded_[0].begin());
  for (size_t i = 0; const Column& column : batch.columns()) {
    std::copy_n(column.begin(), size_, loaded_[++i].begin());
  }
  row_ = 0;
  is_searching_ = false;
  unsearched_ = size_ == 0 ? kMissing : loaded_[0][0];
}

// Within the current record.
bool MatchExpander::find_next(bool by_line) {
  while (true) {
    bool found = std::exchange(is_searching_, true)
                     ? matcher_.find_next()
                     : matcher_.find(*projection_.regex, by_line ? first_line(unsearched_) : unsearched_);
    while (found && matcher_.capture(0).empty()) found = matcher_.find_next();
    if (found) return true;
    is_searching_ = false;
    if (!by_line || !unsearched_.contains('\n')) return false;
    unsearched_.remove_prefix(unsearched_.find('\n') + 1);
  }
}

bool MatchExpander::next(ColumnBatch& batch, BatchScope& scope) {
  size_t& rows = batch.parsed.size = 0;
  try {
    while (rows < kBatchSize && row_ < size_) {
      if (!find_next(scope.style.joins_lines)) {
        if (++row_ < size_) unsearched_ = loaded_[0][row_];
        continue;
      }
      batch.parsed.records[rows] = loaded_[0][row_];
      for (size_t i = 0; Column& column : batch.columns()) column[rows] = loaded_[++i][row_];
      for (const auto& [number, column] : projection_.captures) {
        batch[column][rows] = matcher_.capture(number);
      }
      ++rows;
    }
  } catch (const Error& error) {
    scope.problems.stop(loaded_[0][row_], error.what());
    row_ = size_;
  }
  return rows != 0;
}

}  // namespace tallyho::select
