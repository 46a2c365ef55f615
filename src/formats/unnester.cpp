#include "formats/unnester.hpp"

#include <algorithm>

#include "formats/json/element_path.hpp"

namespace tallyho::formats {

Unnester::Unnester(const Request& request, Budget& budget)
    : request_(request), budget_(budget), unescaped_(budget) {
  if (std::ranges::none_of(request.fields, element_depth, &FieldRef::name)) return;
  constexpr size_t kUsualOtherColumns = 4;
  budget.declare({(request.fields.size() + kUsualOtherColumns) * sizeof(Column), 2.0});
}

void Unnester::use(const Layout& layout) { rows_ = ElementRows::make(request_, layout); }

void Unnester::take(const ColumnBatch& batch) {
  const std::span<const Column> columns = batch.columns();
  if (!records_) records_.emplace(budget_, columns.size() + 1);
  for (size_t i = 0; i <= columns.size(); ++i) {
    const Column& column = i < columns.size() ? columns[i] : batch.parsed.records;
    std::copy_n(column.begin(), batch.size(), (*records_)[i].begin());
  }
  record_count_ = batch.size();
  record_ = 0;
  if (has_more()) rows_->start(records_->all(), 0);
}

void Unnester::fill(ColumnBatch& batch) {
  unescaped_.clear();
  rows_->forget_copies();
  const std::span<Column> columns = batch.columns();
  const std::span<const Column> records = records_->all();
  size_t row = 0;
  while (row < kBatchSize && has_more()) {
    if (!rows_->next(unescaped_)) {
      if (++record_ < record_count_) rows_->start(records, record_);
      continue;
    }
    rows_->put(columns, row);
    for (size_t i = request_.fields.size(); i < columns.size(); ++i) columns[i][row] = records[i][record_];
    batch.parsed.records[row++] = records.back()[record_];
  }
  batch.parsed.size = row;
}

uint64_t Unnester::fields_in(const RecordBatch& batch, size_t record) {
  uint64_t seen = 0;
  for (size_t i = 0; i < request_.fields.size(); ++i) {
    if (!is_missing(batch.columns[i][record]) && element_depth(request_.fields[i].name) == 0) {
      seen |= field_bit(i);
    }
  }
  unescaped_.clear();
  for (rows_->start(batch.columns, record); rows_->next(unescaped_);) {
    for (size_t i = 0; i < request_.fields.size(); ++i) {
      seen |= is_missing(rows_->values()[i]) ? 0 : field_bit(i);
    }
  }
  return seen;
}

}  // namespace tallyho::formats
