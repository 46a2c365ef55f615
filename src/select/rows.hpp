#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "formats/layout.hpp"
#include "select/columns.hpp"
#include "select/problems.hpp"
#include "select/recipe.hpp"
#include "tallyho/error.hpp"

namespace tallyho::select {

// A batch of records, with the captures, fields and time buckets that are known of them so far.
class Rows {
 public:
  static size_t column_count(const Recipe& recipe) {
    return recipe.captures.size() + recipe.request.fields.size() + (recipe.every ? 1 : 0);
  }

  Rows(const Recipe& recipe, Budget& budget)
      : columns_(budget, column_count(recipe)), captures_(recipe.captures.size()) {
    batch.columns = columns_.all().subspan(captures_, recipe.request.fields.size());
  }

  size_t size() const { return batch.size; }

  Column& operator[](Source source) {
    switch (source.kind) {
      case Source::Kind::capture: return columns_[source.index];
      case Source::Kind::field: return batch.columns[source.index];
      case Source::Kind::bucket: return columns_.all().back();
      default: return batch.records;
    }
  }

  // Drops the rows that `wanted` refuses. If it throws an Error, that stops the run, and the batch ends
  // before that row. The verdicts are not kept.
  void keep(Problems& problems, const auto& wanted) {
    std::array<uint16_t, kBatchSize> kept;
    size_t count = 0;
    size_t row = 0;
    try {
      for (const size_t rows = size(); row < rows; ++row) {
        kept[count] = static_cast<uint16_t>(row);
        count += wanted(row) ? 1 : 0;
      }
    } catch (const Error& error) {
      problems.stop(batch.records[row], error.what());
    }
    if (count < size()) gather({kept.data(), count});
  }

  formats::RecordBatch batch;

 private:
  void gather(std::span<const uint16_t> kept) {
    const auto close_up = [&](Column& column) {
      for (size_t i = 0; i < kept.size(); ++i) column[i] = column[kept[i]];
    };
    close_up(batch.records);
    for (Column& column : columns_.all()) close_up(column);
    batch.size = kept.size();
  }

  TextColumns columns_;
  size_t captures_;
};

}  // namespace tallyho::select
