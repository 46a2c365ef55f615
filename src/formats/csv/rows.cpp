#include "formats/csv/rows.hpp"

#include <bit>

#include "base/simd.hpp"
#define HWY_TARGET_INCLUDE "formats/csv/rows.cpp"
#include <hwy/foreach_target.h>

#include "formats/csv/quotes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

size_t find_last_row_end(std::string_view text, size_t from, size_t to, Dialect dialect, QuoteState& state) {
  const std::string_view scanned = text.substr(from, to - from);
  QuoteScanner scanner(text.substr(from), dialect, state);
  size_t last = std::string_view::npos;
  const auto scan = [&](size_t at, size_t size) HWY_ATTR {
    const QuoteScanner::Masks masks = scanner.scan(&text[at], size);
    const uint64_t ends = masks.breaks & ~masks.quoted & first_bits(size);
    last = ends != 0 ? at + Window::kSize - static_cast<size_t>(std::countl_zero(ends)) : last;
  };
  for (; from + Window::kSize <= to; from += Window::kSize) scan(from, Window::kSize);
  if (from < to) scan(from, to - from);
  state = scanner.state();
  state.only_indent = ends_in_indent(scanned, dialect.separator, state.only_indent);
  return last;
}

const char* find_break_before_special(std::string_view text) {
  return find_marked(text.data(), end_of(text), 0, [](const char* at) HWY_ATTR {
    return Window(at).equal('\n') & Window(at + 1).equal('#', input::kByteOrderMark[0]);
  });
}

RowSplit split_quoted_rows(std::string_view& text, Dialect dialect, Column& rows) {
  std::array<const char*, kBatchSize + 2> ends;
  QuoteScanner scanner(text, dialect);
  size_t count = 0;
  uint64_t quoted_breaks = 0;
  uint64_t after_quotes = 0;
  uint64_t quotes = 0;
  const char* const end = end_of(text);
  for (const char* at = text.data(); at < end && count <= kBatchSize - Window::kSize; at += Window::kSize) {
    const QuoteScanner::Masks masks = scanner.scan(at);
    quotes |= masks.quotes;
    quoted_breaks |= masks.breaks & masks.quoted;
    if (const uint64_t after = scanner.after_closing(masks); after != 0) {
      after_quotes |= after & ~(Window(at).equal('\r') & Window(at + 1).equal('\n'));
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
  return {count, lines, quotes != 0, after_quotes != 0};
}

bool has_text_after_quote(std::string_view row, Dialect dialect) {
  QuoteScanner scanner(row, dialect);
  const char* const end = end_of(row);
  for (const char* at = row.data(); at < end; at += Window::kSize) {
    uint64_t after = scanner.after_closing(scanner.scan(at)) & first_bits(static_cast<size_t>(end - at));
    for (; after != 0; after &= after - 1) {
      const char* const text = at + lowest_bit(after);
      if (!is_blank_line({text, find_byte(text, end, dialect.separator)})) return true;
    }
  }
  return false;
}

const char* find_row_end(std::string_view text, Dialect dialect) {
  if (!dialect.quoting) return find_byte(text.data(), end_of(text), '\n');
  QuoteScanner scanner(text, dialect);
  return find_marked(text.data(), end_of(text), 0, [&](const char* at) HWY_ATTR {
    const QuoteScanner::Masks masks = scanner.scan(at);
    return masks.breaks & ~masks.quoted;
  });
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

size_t last_row_end(std::string_view text, size_t from, size_t to, Dialect dialect, QuoteState& state) {
  return TALLYHO_DISPATCH(find_last_row_end)(text, from, to, dialect, state);
}

size_t next_special_line(std::string_view text, size_t from) {
  const char* const line_break = TALLYHO_DISPATCH(find_break_before_special)(text.substr(from));
  return std::min(static_cast<size_t>(line_break - text.data()) + 1, text.size());
}

RowSplit split_rows(std::string_view& text, Dialect dialect, bool expect_quotes, Column& rows) {
  if (!expect_quotes || text.empty()) {
    const std::string_view whole = text;
    const size_t count = split_lines(text, rows, Marks::keep);
    const std::string_view taken = whole.substr(0, whole.size() - text.size());
    if (!dialect.quoting || !taken.contains('"')) return {count, count};
    text = whole;
  }
  return TALLYHO_DISPATCH(split_quoted_rows)(text, dialect, rows);
}

size_t size_of_row(std::string_view text, Dialect dialect) {
  return static_cast<size_t>(TALLYHO_DISPATCH(find_row_end)(text, dialect) - text.data());
}

bool is_malformed_row(std::string_view row, Dialect dialect) {
  return dialect.quoting && TALLYHO_DISPATCH(has_text_after_quote)(row, dialect);
}

}  // namespace tallyho::formats
#endif
