// Finds the separator and the header of a table.
//
// The header is the first row that has every name asked for, and with numbers alone the first row. Rows of
// empty cells do not count, nor does Excel's line "sep=;", which gives the separator. A row with one filled
// cell is taken for a title if a wider row has the names too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv_scan.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

struct HeadRow {
  std::string_view text;
  size_t end = 0;    // In the head, after its line break.
  size_t index = 0;  // The number of rows above it.
  size_t cells = 0;
};

// The start of an input, read in one dialect.
class TableHead {
 public:
  TableHead(std::string_view head, bool whole, Dialect dialect);

  // In the dialect that suits the request best.
  static TableHead choose(Format format, const Request& request, std::string_view head, bool whole);

  Dialect dialect() const { return dialect_; }
  // Where the rows start: after any "sep=" line.
  size_t begin() const { return begin_; }
  // Whether more of the input could add a row.
  bool wants_more() const { return wants_more_; }
  // Where a row starts that never ends, for lack of a closing quote; or npos.
  size_t unclosed_row() const { return unclosed_row_; }

  // The rows that end within kHeadSize, or the first if it is longer. However much more of the input has
  // been read, these are the same.
  void for_each_row(const std::function<void(const HeadRow&)>& visit) const;

  std::optional<HeadRow> first_row() const;
  // Nothing for a request without names.
  std::optional<HeadRow> row_with_names(const Request& request) const;
  // For when no name tells: the first row that is mostly filled.
  std::optional<HeadRow> likely_header() const;

  struct Shape {
    size_t rows = 0;
    size_t width = 0;     // The most common number of cells.
    size_t agreeing = 0;  // The rows of that width.

    bool is_regular() const { return width > 1 && 2 * agreeing > rows; }
  };
  Shape shape() const;

  // The number that are not empty, counted up to `most`.
  size_t filled_cells(const HeadRow& row, size_t most = SIZE_MAX) const;
  std::vector<std::string> values(const HeadRow& row) const;
  // The place of the cell that has the field's name, or npos.
  size_t place_of(const FieldRef& field, const HeadRow& row) const;

 private:
  // Visits the rows that start within kHeadSize, while `visit` returns true.
  void visit_rows(const std::function<bool(const HeadRow&)>& visit) const;
  bool is_title(const HeadRow& row) const { return filled_cells(row, 2) == 1; }
  size_t place_of(std::string_view name, const HeadRow& row) const;

  std::string_view text_;  // Up to the end of the last complete row.
  Dialect dialect_;
  size_t begin_;
  bool wants_more_;
  size_t unclosed_row_ = std::string_view::npos;
};

// Whether a field must be looked up in a header.
bool asks_for_names(const Request& request);

}  // namespace tallyho::formats
