#include "formats/csv/filter.hpp"

#include <algorithm>

#include "formats/csv/cells.hpp"
#include "formats/csv/separator_line.hpp"
#include "formats/strings.hpp"
#include "input/decode.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

using input::kByteOrderMark;

constexpr size_t kMostTitles = 32;

std::string in_quotes(std::string_view value) {
  std::string cell = "\"";
  for (const char byte : value) cell.append(byte == '"' ? 2 : 1, byte);
  return cell + '"';
}

// The row with each cell's value as `write` writes it.
std::string rewritten(std::string_view row, Dialect dialect, const auto& write) {
  std::string text;
  for_each_cell(row, dialect, [&](std::string_view cell) {
    text += write(value_of_cell(cell, dialect));
    text += dialect.separator;
  });
  text.pop_back();
  return text;
}

std::string names_of(std::string_view row, Dialect dialect) {
  return rewritten(row, dialect,
                   [](std::string_view value) { return std::string(trim_spaces(value)) + '\0'; });
}

// Python and others write a row with one empty value as "", so a row with quotes is not blank.
bool is_blank_row(std::string_view row, char separator) {
  return std::ranges::all_of(row, [&](char byte) { return byte == separator || is_space_or_tab(byte); });
}

bool differ_in_digits_at_most(std::string_view a, std::string_view b) {
  for (Scanner one(a), other(b);;) {
    one.digits();
    other.digits();
    if (one.done() || other.done()) return one.done() && other.done();
    const std::string_view next = one.rest().substr(0, 1);
    if (!one.skip(next) || !other.skip(next)) return false;
  }
}

// The same as a load of the four bytes before its end, but with zeros in front of a shorter text.
uint32_t last_four_bytes(std::string_view text) {
  std::array<char, sizeof(uint32_t)> last{};
  std::copy_n(text.rbegin(), std::min(text.size(), last.size()), last.rbegin());
  return load<uint32_t>(last.data());
}

bool ends_within_quotes(std::string_view text, Dialect dialect) {
  QuoteState state;
  if (dialect.quoting) last_row_end(text, 0, text.size(), dialect, state);
  return state.quoted != 0;
}

}  // namespace

RowFilter::RowFilter(Dialect dialect, const CommentRule& comments) : dialect_(dialect), comments_(comments) {
  // An empty row starts with its line break.
  for (const char byte : {'\n', '\r', ' ', '\t', dialect.separator, '#', kByteOrderMark[0]}) {
    suspect_starts_[static_cast<uint8_t>(byte)] = true;
  }
}

void RowFilter::drop_header(std::string_view row) {
  names_ = names_of(row, dialect_);
  spellings_ = {rewritten(row, dialect_, in_quotes), std::string(row),
                rewritten(row, dialect_, std::identity())};

  const std::string_view last = written_cell(row, count_cells(row, dialect_) - 1, dialect_);
  const std::string name = value_of_cell(last, dialect_);
  const auto ending = [&](std::string_view cell, std::string_view spelling) {
    // The separator alone would be the ending of every row whose last cell is empty.
    const bool suffices = comments_.width > 1 && !cell.empty();
    return suffices ? dialect_.separator + std::string(cell) : std::string(spelling);
  };
  const std::string written = ending(last, row);
  const std::string other =
      last == name ? ending(in_quotes(name), spellings_[0]) : ending(name, spellings_[2]);
  const uint32_t mask = last_four_bytes(std::string(std::min(written.size(), other.size()), '\xFF'));
  header_endings_ = {mask, last_four_bytes(written) & mask, last_four_bytes(other) & mask};
}

void RowFilter::drop_title(std::string_view row) {
  if (row.empty() || titles_.size() == kMostTitles) return;
  titles_.emplace_back(row);
  suspect_starts_[static_cast<uint8_t>(row[0])] = true;
  has_lone_title_ =
      has_lone_title_ || (comments_.width > 1 && !row.contains(dialect_.separator) && !stated_separator(row));
}

bool RowFilter::starts_unlike_data(std::string_view row) const {
  return is_blank_row(row, dialect_.separator) || !titles_.empty() || row.starts_with(kByteOrderMark) ||
         comments_.matches(row);
}

// A repeated header is looked for at the end of a row, since cat appends it to a last row without a line
// break.
size_t RowFilter::next_suspect(std::span<const std::string_view> rows, size_t from) const {
  // The load of four bytes below must not reach before the first row.
  if (end_of(rows[from]) - rows[0].data() < ptrdiff_t{sizeof(uint32_t)}) return from;
  const Endings endings = header_endings_;
  const auto suspect =
      std::find_if(rows.begin() + static_cast<ptrdiff_t>(from), rows.end(), [&](const auto& row) {
        if (endings.match(load<uint32_t>(end_of(row) - sizeof(uint32_t)))) return true;
        if (!suspect_starts_[static_cast<uint8_t>(*row.data())]) [[likely]] {
          return false;
        }
        return starts_unlike_data(row);
      });
  return static_cast<size_t>(suspect - rows.begin());
}

bool RowFilter::is_header(std::string_view row) const {
  if (!has_header_ending(row)) return false;
  const std::string_view first_name = std::string_view(names_).substr(0, names_.starts_with('\0') ? 0 : 1);
  const bool may_match = first_name == "\"" || row.contains(first_name);
  return may_match && count_cells(row, dialect_) == comments_.width && names_of(row, dialect_) == names_;
}

bool RowFilter::has_header_ending(std::string_view row) const {
  return header_endings_.match(last_four_bytes(row));
}

// Titles match but for their digits, since the files of a series differ in their dates. A row as wide as the
// table must match exactly, since it could be data.
bool RowFilter::is_title(std::string_view row) const {
  return std::ranges::any_of(titles_, [&](std::string_view title) {
    if (!row.starts_with(title[0])) return false;
    if (row == title) return true;
    if (is_digit(title[0]) || !differ_in_digits_at_most(row, title)) return false;
    const size_t first_cell = written_cell(row, 0, dialect_).size();
    return count_cells(row, dialect_) < comments_.width ||
           is_blank_row(row.substr(first_cell), dialect_.separator);
  });
}

// Drops a header from the end of a row, if a byte order mark, a whole row or a comment stands before it.
std::string_view RowFilter::without_joined_header(std::string_view row) const {
  for (const std::string& header : spellings_) {
    if (!row.ends_with(header)) continue;
    const std::string_view rest = row.substr(0, row.size() - header.size());
    if (rest.ends_with(kByteOrderMark)) return rest.substr(0, rest.size() - kByteOrderMark.size());
    const bool whole = count_cells(rest, dialect_) == comments_.width && !ends_within_quotes(rest, dialect_);
    if (comments_.width > 1 && (whole || comments_.matches(rest))) return rest;
  }
  return row;
}

std::optional<std::string_view> RowFilter::data_of(std::string_view row, bool starts_file) const {
  for (; row.starts_with(kByteOrderMark); starts_file = true) row.remove_prefix(kByteOrderMark.size());
  // In one column, a value may well equal the name or the title.
  const bool can_tell = comments_.width > 1 || starts_file;
  if (has_header_ending(row)) {
    if (can_tell && is_header(row)) return std::nullopt;
    row = without_joined_header(row);
    if (can_tell && is_header(row)) return std::nullopt;
  }
  if (is_blank_row(row, dialect_.separator) || comments_.matches(row)) return std::nullopt;
  if (starts_file && stated_separator(row)) return std::nullopt;
  if (can_tell && !titles_.empty() && is_title(row)) return std::nullopt;
  return row;
}

}  // namespace tallyho::formats
