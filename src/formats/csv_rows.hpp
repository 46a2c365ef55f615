// Finds the rows of CSV and TSV in padded text, 64 bytes at a time.
//
// A quote opens only at the start of a cell; anywhere else in an unquoted cell it is text. Within quotes,
// two quotes stand for one, and separators and line breaks are text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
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

// The size of the row that the text starts with, up to its line break.
size_t size_of_row(std::string_view text, Dialect dialect);

// Whether more than spaces follows a closing quote. That is how a stray quote shows, which has swallowed
// the text up to the next quoted cell.
bool is_malformed_row(std::string_view row, Dialect dialect);

}  // namespace tallyho::formats
