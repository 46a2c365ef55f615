#include "formats/csv/cells.hpp"

#include <utility>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/csv/cells.cpp"
#include <hwy/foreach_target.h>

#include "formats/csv/quotes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// It is not inlined, so that the loops over rows keep their registers for the usual case.
HWY_NOINLINE const char* find_separator_among_strays(const char* at, const char* end, size_t skip,
                                                     const Dialect& dialect) {
  return find_marked(at, end, skip, QuoteScanner({at, end}, dialect));
}

// The separator that has `skip` others before it, or `end`. A cell starts at `at`.
template <bool kQuoting>
HWY_INLINE const char* find_separator(const char* at, const char* end, size_t skip, const Dialect& dialect) {
  if constexpr (!kQuoting) return find_marked(at, end, skip, Delimiters{dialect.separator});
  QuoteScanner scanner({at, end}, dialect);
  uint64_t strays = 0;
  const char* const found = find_marked(at, end, skip, [&](const char* window) HWY_ATTR {
    return scanner.separators_unless_strays(window, strays);
  });
  return HWY_LIKELY(strays == 0) ? found : find_separator_among_strays(at, end, skip, dialect);
}

size_t count_separators(std::string_view row, Dialect dialect) {
  return dialect.quoting ? count_marked(row, QuoteScanner(row, dialect))
                         : count_marked(row, Delimiters{dialect.separator});
}

std::string_view find_written_cell(std::string_view row, size_t place, Dialect dialect) {
  const char* const end = end_of(row);
  const auto find = [&](const char* at, size_t skip) HWY_ATTR {
    return dialect.quoting ? find_separator<true>(at, end, skip, dialect)
                           : find_separator<false>(at, end, skip, dialect);
  };
  const char* const start = place == 0 ? row.data() : find(row.data(), place - 1) + 1;
  if (start >= end) return kMissing;
  const bool quoted = opening_quote({start, end}, dialect) != nullptr;
  return {start, quoted ? find(start, 0) : find_byte(start, end, dialect.separator)};
}

// Writes the value of the quoted cell that the text starts with, and returns its end.
char* copy_unquoted(char* to, std::string_view text) {
  const char* const end = end_of(text);
  const char* from = text.data() + 1;
  for (const char* at = from; at < end; at = std::max(from, at + Window::kSize)) {
    uint64_t quotes = Window(at).equal('"') & first_bits(static_cast<size_t>(end - at));
    for (; quotes != 0; quotes &= quotes - 1, quotes &= quotes - 1) {
      const char* const quote = at + lowest_bit(quotes);
      to = copy_padded(to, {from, quote});
      if (quote + 1 == end || quote[1] != '"') return to;
      *to++ = '"';
      from = quote + 2;
    }
  }
  return copy_padded(to, {from, end});
}

HWY_NOINLINE const char* quote_after_indent(const char* at, const char* end, const Dialect& dialect) {
  return opening_quote({at, end}, dialect);
}

template <bool kQuoting>
HWY_INLINE std::string_view cell_value(const char* at, const char* end, const Dialect& dialect,
                                       Arena& scratch) {
  // Space and tab are below the quote in ASCII, so one comparison rules out most cells.
  if (!kQuoting || static_cast<uint8_t>(*at) > '"') return {at, find_byte(at, end, dialect.separator)};
  const char* const opening = HWY_LIKELY(*at == '"' && at != end) ? at : quote_after_indent(at, end, dialect);
  if (opening == nullptr) return {at, find_byte(at, end, dialect.separator)};
  const char* const quote = find_byte(opening + 1, end, '"');
  if (quote + 1 >= end || quote[1] != '"') return {opening + 1, quote};
  return scratch.commit(copy_unquoted(scratch.reserve(static_cast<size_t>(end - opening)), {opening, end}));
}

// Moves each row's start past `steps` separators, and puts the value of the cell there in the column.
// `neighbours` is the column of the cell before it, if that was filled last.
template <bool kQuoting, bool kMoves>
HWY_NOINLINE void fill_cells(std::span<const std::string_view> rows, const char** starts, size_t steps,
                             const Dialect dialect, const Column* neighbours, Column& column,
                             Arena& scratch) {
  for (size_t row = 0; row < rows.size(); ++row) {
    const char* const end = end_of(rows[row]);
    // A row that has run out of cells starts just past its end.
    if (kMoves && neighbours != nullptr && (*neighbours)[row].data() == starts[row]) {
      starts[row] = end_of((*neighbours)[row]) + 1;  // It had no quotes, so it ends at the separator.
    } else if (kMoves) {
      starts[row] = find_separator<kQuoting>(std::min(starts[row], end), end, steps - 1, dialect) + 1;
    }
    column[row] =
        HWY_UNLIKELY(starts[row] > end) ? kMissing : cell_value<kQuoting>(starts[row], end, dialect, scratch);
  }
}

// A column at a time: the rows do not depend on each other, so the processor works on several at once.
void find_wanted_cells(RecordBatch& batch, std::span<const WantedCell> wanted, Dialect dialect,
                       Arena& scratch) {
  const std::span rows(batch.records.data(), batch.size);
  // Where the cell at `place` starts in each row. Past the row's end where it has none.
  std::array<const char*, kBatchSize> starts;
  for (size_t row = 0; row < rows.size(); ++row) starts[row] = rows[row].data();
  size_t place = 0;
  const Column* previous = nullptr;
  for (const WantedCell& cell : wanted) {
    const size_t steps = cell.place - std::exchange(place, cell.place);
    const auto with_quotes = steps != 0 ? fill_cells<true, true> : fill_cells<true, false>;
    const auto without = steps != 0 ? fill_cells<false, true> : fill_cells<false, false>;
    (dialect.quoting ? with_quotes : without)(rows, starts.data(), steps, dialect,
                                              steps == 1 ? previous : nullptr, batch.columns[cell.column],
                                              scratch);
    previous = &batch.columns[cell.column];
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

void find_cells(RecordBatch& batch, std::span<const WantedCell> wanted, Dialect dialect, Arena& scratch) {
  TALLYHO_DISPATCH(find_wanted_cells)(batch, wanted, dialect, scratch);
}

size_t count_cells(std::string_view row, Dialect dialect) {
  return TALLYHO_DISPATCH(count_separators)(row, dialect) + 1;
}

std::string_view written_cell(std::string_view row, size_t place, Dialect dialect) {
  return TALLYHO_DISPATCH(find_written_cell)(row, place, dialect);
}

std::string value_of_cell(std::string_view cell, Dialect dialect) {
  const char* const quote = opening_quote(cell, dialect);
  if (quote == nullptr) return std::string(cell);
  std::string value(cell.size() + kPadding, '\0');
  return {value.data(), TALLYHO_DISPATCH(copy_unquoted)(value.data(), {quote, end_of(cell)})};
}

bool is_empty_cell(std::string_view cell, Dialect dialect) {
  const char* const quote = opening_quote(cell, dialect);
  if (quote == nullptr) return is_blank_line(cell);
  const std::string_view rest = without_leading({quote + 1, end_of(cell)}, " \t");
  return rest.starts_with('"') && is_blank_line(rest.substr(1));
}

bool is_empty_row(std::string_view row, Dialect dialect) {
  for (const char byte : row) {
    if (byte != dialect.separator && byte != '"' && !is_space_or_tab(byte)) return false;
  }
  return find_cell(row, dialect, [&](std::string_view cell) { return !is_empty_cell(cell, dialect); }) ==
         row.npos;
}

}  // namespace tallyho::formats
#endif
