#include "formats/csv_scan.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/csv_scan.cpp"
#include <hwy/foreach_target.h>

#include "formats/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

using tallyho::HWY_NAMESPACE::lowest_bit;

// Tells what lies within quotes, in successive windows.
class QuoteScanner {
 public:
  struct Masks {
    uint64_t separators;
    uint64_t breaks;
    uint64_t quotes;  // Those that open or close.
    uint64_t quoted;  // From each opening quote to just before its closing one.
  };

  explicit QuoteScanner(char separator, QuoteState state = {}) : separator_(separator), state_(state) {}

  // The state that it keeps is the one after `size` bytes.
  HWY_INLINE Masks scan(const char* at, size_t size = Window::kSize) {
    const Window window(at);
    Masks masks{window.equal(separator_), window.equal('\n'), window.equal('"'), 0};
    for (;;) {
      masks.quoted = prefix_parity(masks.quotes) ^ -state_.quoted;
      const uint64_t before_opening = masks.separators | masks.breaks | masks.quotes;
      const uint64_t strays = masks.quotes & masks.quoted & ~(before_opening << 1 | state_.may_open);
      if (HWY_LIKELY(strays == 0)) {
        state_ = {masks.quoted >> (size - 1) & 1, before_opening >> (size - 1) & 1};
        return masks;
      }
      // The first is text for certain, which changes the meaning of the quotes after it.
      masks.quotes ^= strays & -strays;
    }
  }

  // The separators of cells, for find_marked().
  HWY_INLINE uint64_t operator()(const char* at) {
    const Masks masks = scan(at);
    return masks.separators & ~masks.quoted;
  }

  // The bytes that follow a closing quote and do not end its cell. To be asked of every window or of none.
  HWY_INLINE uint64_t after_closing(const Masks& masks) {
    const uint64_t closing = masks.quotes & ~masks.quoted;
    const uint64_t after = closing << 1 | std::exchange(closed_, closing >> 63);
    return after & ~(masks.separators | masks.breaks | masks.quotes);
  }

  QuoteState state() const { return state_; }

 private:
  char separator_;
  QuoteState state_;
  uint64_t closed_ = 0;
};

size_t find_last_row_end(std::string_view text, size_t from, char separator, QuoteState& state) {
  QuoteScanner scanner(separator, state);
  size_t last = std::string_view::npos;
  const auto scan = [&](size_t at, size_t size) HWY_ATTR {
    const QuoteScanner::Masks masks = scanner.scan(&text[at], size);
    const uint64_t ends = masks.breaks & ~masks.quoted & first_bits(size);
    last = ends != 0 ? at + Window::kSize - static_cast<size_t>(std::countl_zero(ends)) : last;
  };
  for (; from + Window::kSize <= text.size(); from += Window::kSize) scan(from, Window::kSize);
  if (from < text.size()) scan(from, text.size() - from);
  state = scanner.state();
  return last;
}

RowSplit split_quoted_rows(std::string_view& text, char separator, Column& rows) {
  std::array<const char*, kBatchSize + 2> ends;
  QuoteScanner scanner(separator);
  size_t count = 0;
  uint64_t quoted_breaks = 0;
  uint64_t doubts = 0;
  uint64_t quotes = 0;
  const char* const end = end_of(text);
  for (const char* at = text.data(); at < end && count <= kBatchSize - Window::kSize; at += Window::kSize) {
    const QuoteScanner::Masks masks = scanner.scan(at);
    quotes |= masks.quotes;
    quoted_breaks |= masks.breaks & masks.quoted;
    if (const uint64_t after = scanner.after_closing(masks); after != 0) {
      doubts |= after & ~(Window(at).equal('\r') & Window(at + 1).equal('\n'));
    }

    uint64_t row_ends = masks.breaks & ~masks.quoted;
    const char** next = &ends[count];
    count += static_cast<size_t>(std::popcount(row_ends));
    do {  // Two at a time whether or not there are as many, to spare a branch.
      for (int i = 0; i < 2; ++i, row_ends &= row_ends - 1) *next++ = at + lowest_bit(row_ends);
    } while (row_ends != 0);
  }
  while (count > 0 && ends[count - 1] >= end) --count;
  if (count == 0) ends[count++] = end;

  const char* begin = text.data();
  for (size_t i = 0; i < count; ++i) {
    rows[i] = {begin, ends[i] != begin && ends[i][-1] == '\r' ? ends[i] - 1 : ends[i]};
    begin = ends[i] + 1;
  }
  const size_t lines = quoted_breaks == 0 ? count : count_line_breaks({text.data(), ends[count - 1]}) + 1;
  text = {std::min(begin, end), end};
  return {count, lines, quotes != 0, doubts != 0};
}

bool has_text_after_quote(std::string_view row, char separator) {
  QuoteScanner scanner(separator);
  const char* const end = end_of(row);
  for (const char* at = row.data(); at < end; at += Window::kSize) {
    uint64_t after = scanner.after_closing(scanner.scan(at)) & first_bits(static_cast<size_t>(end - at));
    for (; after != 0; after &= after - 1) {
      const char* const text = at + lowest_bit(after);
      if (!is_blank_line({text, find_byte(text, end, separator)})) return true;
    }
  }
  return false;
}

HWY_INLINE const char* find_separator(const char* at, const char* end, size_t skip, Dialect dialect) {
  return dialect.quoting ? find_marked(at, end, skip, QuoteScanner(dialect.separator))
                         : find_marked(at, end, skip, Delimiters{dialect.separator});
}

const char* find_row_end(std::string_view text, Dialect dialect) {
  if (!dialect.quoting) return find_byte(text.data(), end_of(text), '\n');
  QuoteScanner scanner(dialect.separator);
  return find_marked(text.data(), end_of(text), 0, [&](const char* at) HWY_ATTR {
    const QuoteScanner::Masks masks = scanner.scan(at);
    return masks.breaks & ~masks.quoted;
  });
}

size_t count_separators(std::string_view row, Dialect dialect) {
  return dialect.quoting ? count_marked(row, QuoteScanner(dialect.separator))
                         : count_marked(row, Delimiters{dialect.separator});
}

std::string_view find_written_cell(std::string_view row, size_t place, Dialect dialect) {
  const char* const end = end_of(row);
  const char* const start = place == 0 ? row.data() : find_separator(row.data(), end, place - 1, dialect) + 1;
  if (start >= end) return kMissing;
  const bool quoted = dialect.quoting && *start == '"';
  return {start, quoted ? find_separator(start, end, 0, dialect) : find_byte(start, end, dialect.separator)};
}

// Reads the quoted cell that the text starts with.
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

HWY_INLINE std::string_view cell_value(const char* at, const char* end, Dialect dialect, Arena& scratch) {
  if (!dialect.quoting || *at != '"' || at == end) return {at, find_byte(at, end, dialect.separator)};
  const char* const quote = find_byte(at + 1, end, '"');
  if (quote + 1 >= end || quote[1] != '"') return {at + 1, quote};
  return scratch.commit(copy_unquoted(scratch.reserve(static_cast<size_t>(end - at)), {at, end}));
}

// A column at a time: the rows do not depend on each other, so the processor works on several at once.
template <bool kQuoting>
HWY_INLINE void fill_columns(RecordBatch& batch, std::span<const WantedCell> wanted, char separator,
                             Arena& scratch) {
  const Dialect dialect{separator, kQuoting};
  const size_t size = batch.size;
  // Of the cell at `place`. Past the row's end where it has none.
  std::array<const char*, kBatchSize> starts;
  for (size_t row = 0; row < size; ++row) starts[row] = batch.records[row].data();
  size_t place = 0;
  for (const WantedCell& cell : wanted) {
    const size_t steps = cell.place - std::exchange(place, cell.place);
    Column& column = batch.columns[cell.column];
    for (size_t row = 0; row < size; ++row) {
      const char* const end = end_of(batch.records[row]);
      if (steps != 0) starts[row] = find_separator(starts[row], end, steps - 1, dialect) + 1;
      column[row] = starts[row] > end ? kMissing : cell_value(starts[row], end, dialect, scratch);
    }
  }
}

void find_wanted_cells(RecordBatch& batch, std::span<const WantedCell> wanted, Dialect dialect,
                       Arena& scratch) {
  dialect.quoting ? fill_columns<true>(batch, wanted, dialect.separator, scratch)
                  : fill_columns<false>(batch, wanted, dialect.separator, scratch);
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

size_t last_byte_before(std::string_view text, size_t end, char byte) {
  const void* const found = memrchr(text.data(), byte, end);
  return found == nullptr ? text.npos : static_cast<size_t>(static_cast<const char*>(found) - text.data());
}

// Cutting is serial, so it scans only from a place near the end that is certain to lie outside quotes.
class QuotedRowCutter final : public input::Cutter {
 public:
  explicit QuotedRowCutter(char separator) : separator_(separator) {}

  size_t cut(std::string_view fresh) override {
    const auto find_last = TALLYHO_DISPATCH(find_last_row_end);
    if (const size_t from = unquoted_place(fresh); from != fresh.npos) {
      QuoteState state;
      if (const size_t last = find_last(fresh, from, separator_, state); last != fresh.npos) {
        state_ = state;
        return last;
      }
    }
    return find_last(fresh, 0, separator_, state_);
  }

  std::string_view unfinished() const override { return state_.quoted != 0 ? "a quote is not closed" : ""; }

 private:
  // A place before the last line break that is outside quotes and not at one, or npos. A lone quote after
  // ordinary text either closes a cell or is text itself, so what follows it is such a place.
  size_t unquoted_place(std::string_view text) const {
    constexpr int kMostTries = 16;
    size_t at = last_byte_before(text, text.size(), '\n');
    for (int tries = 0; tries < kMostTries && at != text.npos && at != 0; ++tries) {
      const size_t quote = last_byte_before(text, at, '"');
      if (quote == text.npos && tries == 0 && state_.quoted == 0) return at;
      if (quote == text.npos || quote == 0) break;
      const char before = text[quote - 1];
      if (before != separator_ && before != '\n' && before != '"' && text[quote + 1] != '"') return quote + 1;
      at = quote;
    }
    return text.npos;
  }

  char separator_;
  QuoteState state_;
};

bool is_quoted(std::string_view cell, Dialect dialect) { return dialect.quoting && cell.starts_with('"'); }

}  // namespace

std::unique_ptr<input::Cutter> row_cutter(Dialect dialect) {
  if (!dialect.quoting) return std::make_unique<input::Cutter>();
  return std::make_unique<QuotedRowCutter>(dialect.separator);
}

RowSplit split_rows(std::string_view& text, Dialect dialect, bool expect_quotes, Column& rows) {
  if (!expect_quotes || text.empty()) {
    const std::string_view whole = text;
    const size_t count = split_lines(text, rows);
    const std::string_view taken = whole.substr(0, whole.size() - text.size());
    if (!dialect.quoting || taken.find('"') == std::string_view::npos) return {count, count};
    text = whole;
  }
  return TALLYHO_DISPATCH(split_quoted_rows)(text, dialect.separator, rows);
}

void find_cells(RecordBatch& batch, std::span<const WantedCell> wanted, Dialect dialect, Arena& scratch) {
  TALLYHO_DISPATCH(find_wanted_cells)(batch, wanted, dialect, scratch);
}

size_t size_of_row(std::string_view text, Dialect dialect) {
  return static_cast<size_t>(TALLYHO_DISPATCH(find_row_end)(text, dialect) - text.data());
}

size_t count_cells(std::string_view row, Dialect dialect) {
  return TALLYHO_DISPATCH(count_separators)(row, dialect) + 1;
}

std::string_view written_cell(std::string_view row, size_t place, Dialect dialect) {
  return TALLYHO_DISPATCH(find_written_cell)(row, place, dialect);
}

std::string value_of_cell(std::string_view cell, Dialect dialect) {
  if (!is_quoted(cell, dialect)) return std::string(cell);
  std::string value(cell.size() + kPadding, '\0');
  return {value.data(), TALLYHO_DISPATCH(copy_unquoted)(value.data(), cell)};
}

bool is_empty_cell(std::string_view cell, Dialect dialect) {
  if (!is_quoted(cell, dialect)) return is_blank_line(cell);
  const std::string_view rest = without_leading(cell.substr(1), " \t");
  return rest.starts_with('"') && is_blank_line(rest.substr(1));
}

bool is_empty_row(std::string_view row, Dialect dialect) {
  for (const char byte : row) {
    if (byte != dialect.separator && byte != '"' && !is_space_or_tab(byte)) return false;
  }
  return find_cell(row, dialect, [&](std::string_view cell) { return !is_empty_cell(cell, dialect); }) ==
         row.npos;
}

bool is_malformed_row(std::string_view row, Dialect dialect) {
  return dialect.quoting && TALLYHO_DISPATCH(has_text_after_quote)(row, dialect.separator);
}

}  // namespace tallyho::formats
#endif
