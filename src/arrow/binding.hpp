// Ties a query's fields to a table's columns.
#pragma once

#include <vector>

#include "arrow/path.hpp"
#include "select/projection.hpp"

namespace tallyho::arrow {

struct Binding {
  struct Field {
    size_t column = 0;  // In a RecordBatch.
    size_t level = 0;   // The number of lists that lie between a row and it.
    Path path;          // From the row, or from an element of the last of those lists.
  };

  // Throws an Error if the table lacks a field, or cannot give it.
  Binding(const select::Projection& projection, const Type& table);

  std::vector<Field> fields;
  // A row is a record for each element of the last of these. The path of each starts where the one before
  // ends.
  std::vector<Path> lists;
  bool reads_lines = false;  // The query looks at whole records, so each row must be written out as a line.
};

// Where the key would be the whole record, it is every column instead.
Query with_columns_as_key(Query query, const Type& table);

}  // namespace tallyho::arrow
