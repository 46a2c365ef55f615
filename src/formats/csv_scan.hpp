// Finds the rows and cells of CSV and TSV in padded text, 64 bytes at a time.
//
// A quote opens only at the start of a cell; anywhere else in an unquoted cell it is text. Within quotes,
// two quotes stand for one, and separators and line breaks are text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "formats/layout.hpp"

namespace tallyho::formats {

struct Dialect {
  // The separator of a table with one column: no row holds one outside quotes.
  static constexpr char kNoSeparator = '\n';

  char separator = ',';
  bool quoting = true;
};

// What a scan must know of the text before it, each as 0 or 1. The default is the start of a cell.
struct QuoteState {
  uint64_t quoted = 0;
  uint64_t may_open = 1;  // A quote here would not be text.
};

std::unique_ptr<input::Cutter> row_cutter(Dialect dialect);

struct RowSplit {
  size_t rows = 0;
  size_t lines = 0;
  bool quoted = false;    // Unless this is set, no cell is quoted.
  bool doubtful = false;  // Unless this is set, no row has text after a closing quote.
};

// As split_lines(), for text that starts with a row. It is quicker where `expect_quotes` is right.
RowSplit split_rows(std::string_view& text, Dialect dialect, bool expect_quotes, Column& rows);

struct WantedCell {
  size_t place;   // In the row, from 0.
  size_t column;  // In the batch.
};

// Fills the batch's columns with the values of the cells, which must be in order of place.
void find_cells(RecordBatch& batch, std::span<const WantedCell> wanted, Dialect dialect, Arena& scratch);

// The size of the row that the text starts with, up to its line break.
size_t size_of_row(std::string_view text, Dialect dialect);
size_t count_cells(std::string_view row, Dialect dialect);

// The cell at a place, quotes included; empty if the row has none there.
std::string_view written_cell(std::string_view row, size_t place, Dialect dialect);

// The place of the first cell that is `wanted` as written, or npos.
size_t find_cell(std::string_view row, Dialect dialect, const auto& wanted) {
  for (size_t at = 0, place = 0; at <= row.size(); ++at, ++place) {
    const std::string_view cell = written_cell(row.substr(at), 0, dialect);
    if (wanted(cell)) return place;
    at += cell.size();
  }
  return std::string_view::npos;
}

// Calls `visit` with each cell as written.
void for_each_cell(std::string_view row, Dialect dialect, const auto& visit) {
  find_cell(row, dialect, [&](std::string_view cell) {
    visit(cell);
    return false;
  });
}

std::string value_of_cell(std::string_view cell, Dialect dialect);

// Whether a cell holds nothing but spaces.
bool is_empty_cell(std::string_view cell, Dialect dialect);
bool is_empty_row(std::string_view row, Dialect dialect);

// Whether more than spaces follows a closing quote. That is how a stray quote shows, which has swallowed
// the text up to the next quoted cell.
bool is_malformed_row(std::string_view row, Dialect dialect);

}  // namespace tallyho::formats
