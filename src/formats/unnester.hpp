// Turns a batch of records into batches of rows, one for each element of an array. A row repeats its record
// and the columns that lie outside the array.
#pragma once

#include <memory>
#include <optional>

#include "batch/column_batch.hpp"
#include "formats/json/elements.hpp"

namespace tallyho::formats {

class Unnester {
 public:
  Unnester(const Request& request, Budget& budget);

  // For the records of another input.
  void use(const Layout& layout);
  // Whether those have several rows.
  bool is_needed() const { return rows_ != nullptr; }

  // Takes over the records of a batch, which must all have parsed. Their values must stay in place.
  void take(const ColumnBatch& batch);
  bool has_more() const { return record_ < record_count_; }
  // Replaces the batch by the next rows, of which there may be none.
  void fill(ColumnBatch& batch);
  void drop_rest() { record_count_ = 0; }

  // A field_bit() for each field that some row of a parsed record has.
  uint64_t fields_in(const RecordBatch& batch, size_t record);

 private:
  const Request& request_;
  Budget& budget_;
  std::unique_ptr<ElementRows> rows_;
  Arena unescaped_;
  std::optional<TextColumns> records_;  // The batch's columns, and then the records themselves.
  size_t record_count_ = 0;
  size_t record_ = 0;  // The one that `rows_` is at.
};

}  // namespace tallyho::formats
