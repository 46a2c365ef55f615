// The cut through the program. Whatever fills a ColumnBatch knows nothing of counting, and whatever reads one
// knows nothing of files and formats.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "batch/columns.hpp"
#include "batch/late_kinds.hpp"
#include "batch/problems.hpp"
#include "batch/record_batch.hpp"
#include "batch/totals.hpp"
#include "tallyho/error.hpp"

namespace tallyho {

struct ColumnRef {
  enum class Kind { record, field, derived };

  Kind kind = Kind::record;
  size_t index = 0;

  bool operator==(const ColumnRef&) const = default;
};

// What the batches of one chunk share. It outlives them.
struct BatchScope {
  size_t input;  // Its number. An input has one style.
  std::string_view name;
  const ValueStyle& style;
  bool baseline;
  Totals& totals;
  Problems& problems;
  bool wants_samples = true;              // Until some record has passed every filter.
  const LateKinds::Turn* turn = nullptr;  // Without it, each batch settles late kinds for itself.
};

// Up to kBatchSize records, with their fields and the columns that steps have derived from them so far.
class ColumnBatch {
 public:
  ColumnBatch(size_t fields, size_t derived, Budget& budget) : columns_(budget, fields + derived) {
    parsed.columns = columns_.all().first(fields);
  }

  size_t size() const { return parsed.size; }

  // Those of the fields, and then the derived ones.
  std::span<Column> columns() const { return columns_.all(); }

  Column& operator[](ColumnRef ref) {
    if (ref.kind == ColumnRef::Kind::record) return parsed.records;
    return columns_[ref.index + (ref.kind == ColumnRef::Kind::derived ? parsed.columns.size() : 0)];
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
      problems.stop(parsed.records[row], error.what());
    }
    if (count < size()) gather({kept.data(), count});
  }

  RecordBatch parsed;

 private:
  void gather(std::span<const uint16_t> kept) {
    const auto close_up = [&](Column& column) {
      for (size_t i = 0; i < kept.size(); ++i) column[i] = column[kept[i]];
    };
    close_up(parsed.records);
    for (Column& column : columns_.all()) close_up(column);
    parsed.size = kept.size();
  }

  TextColumns columns_;
};

}  // namespace tallyho
