#include "formats/csv/body.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/fail.hpp"
#include "formats/name_match.hpp"
#include "formats/strings.hpp"
#include "values/number.hpp"

namespace tallyho::formats {
namespace {

constexpr std::array<std::string_view, 4> kTotalLabels{"total", "totals", "grand total", "sum"};

// Compares only the sizes and the sums of the bytes, which rules out most rows quickly.
bool may_be_permutation(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         std::accumulate(a.begin(), a.end(), int64_t{0}) == std::accumulate(b.begin(), b.end(), int64_t{0});
}

std::vector<std::string> sorted_values(const TableHead& table, std::string_view row) {
  std::vector<std::string> values = table.values({row});
  std::ranges::sort(values);
  return values;
}

}  // namespace

std::optional<HeadRow> TableBody::data_from(std::optional<HeadRow> row) const {
  for (; row; row = table_->row_after(*row)) {
    if (const auto data = filter_->data_of(row->text)) return HeadRow{*data, row->end, row->index};
  }
  return std::nullopt;
}

// Drops the outer quotes but does not undo doubled ones, which numbers and dates do not have.
std::string_view TableBody::value(const HeadRow& row, size_t place) const {
  const std::string_view cell = written_cell(row.text, place, table_->dialect());
  const char* const quote = opening_quote(cell, table_->dialect());
  if (quote == nullptr) return cell;
  const std::string_view rest(quote + 1, end_of(cell));
  return rest.substr(0, rest.rfind('"'));
}

// `hint_of` returns Hint{} for a value that shows nothing. The result is the hint that all other values give,
// Hint{} if they disagree, and nothing if there are none.
template <class Hint>
std::optional<Hint> TableBody::agreed_hint(Hint (*hint_of)(std::string_view)) const {
  std::optional<Hint> agreed;
  for (auto row = first_row(); row; row = row_after(*row)) {
    for (const WantedCell& cell : wanted_) {
      const Hint hint = hint_of(value(*row, cell.place));
      if (hint == Hint{}) continue;
      if (agreed && agreed != hint) return Hint{};
      agreed = hint;
    }
  }
  return agreed;
}

char TableBody::decimal_mark() const {
  const char separator = table_->dialect().separator;
  return agreed_hint(evident_decimal_mark).value_or(separator == ',' ? '.' : separator == ';' ? ',' : '\0');
}

// A spreadsheet saves a date that has lost its format as a number of days, which would be read as a Unix
// time.
bool TableBody::holds_day_numbers(size_t place) const {
  constexpr Decimal kYear1990 = 32'874 * kDecimalOne;
  constexpr Decimal kYear2050 = 54'789 * kDecimalOne;
  bool any = false;
  for (auto row = first_row(); row; row = row_after(*row)) {
    const Number number = read_spelt_number(value(*row, place), '.');
    if (number.status == Number::Status::missing) continue;
    if (number.value < kYear1990 || number.value >= kYear2050) return false;
    any = true;
  }
  return any;
}

// In "a, b" the space belongs to the second cell, so a filter for b finds nothing. Numbers may have spaces.
bool TableBody::is_indented(size_t place) const {
  bool any_text = false;
  for (auto row = first_row(); row; row = row_after(*row)) {
    const std::string_view cell = written_cell(row->text, place, table_->dialect());
    if (!cell.empty() && cell[0] != ' ') return false;
    if (opening_quote(cell, table_->dialect()) != nullptr) continue;
    any_text = any_text || read_spelt_number(cell, '.').status == Number::Status::not_a_number;
  }
  return any_text;
}

// The note for a line that could be either data or a comment or header. Null for other lines.
const char* TableBody::note_on_line(std::string_view row) const {
  const CommentRule& comments = filter_->comments();
  if (comments.matches(row)) {
    const size_t separator = row.find(comments.separator);
    if (separator == kNowhere) return nullptr;
    const bool is_prose = has_comment_sign(row) && row.substr(separator + 1).starts_with(' ');
    if (comments.declared && (is_prose || table_->cells({row}) != comments.width)) return nullptr;
    return " was taken as a comment; if it is data, put its first cell in quotes";
  }
  if (comments.width == 1 && header_ && row == header_->text && !filter_->is_lone_name(row)) {
    return " equals the header, and is counted; if files were joined, give them one by one";
  }
  const bool reordered = comments.width > 1 && header_ && row != header_->text &&
                         may_be_permutation(row, header_->text) &&
                         sorted_values(*table_, row) == sorted_values(*table_, header_->text);
  if (!reordered) return nullptr;
  return " has the header's names in another order; if files were joined, give them one by one";
}

// A spreadsheet's row of totals doubles every sum.
bool TableBody::is_total(const HeadRow& row) const {
  const std::string_view label = without_outer(value(row, 0), ": ");
  return std::ranges::any_of(kTotalLabels, [&](std::string_view word) { return same_name(label, word); });
}

// Each kind of note is given once, for the first row that it applies to.
std::vector<std::string> TableBody::notes_on_rows(const Request& request) const {
  std::vector<std::string> notes;
  const auto note = [&](const HeadRow& row, const auto&... words) {
    notes.push_back(concat("line ", table_->line_of(row), words...));
    return true;
  };
  const size_t width = filter_->comments().width;
  bool noted_line = false;
  bool noted_width = !header_ || !request.has_names() || table_->dialect().separator == Dialect::kNoSeparator;
  std::optional<HeadRow> last;
  for (auto row = first_line(); row; last = std::exchange(row, table_->row_after(*row))) {
    if (const char* const remark = noted_line ? nullptr : note_on_line(row->text)) {
      noted_line = note(*row, remark);
    }
    // An unquoted separator in a value shifts the cells after it.
    if (!noted_width && table_->cells(*row) > width && table_->filled_cells(*row) > width &&
        filter_->data_of(row->text) == row->text) {
      noted_width = note(*row, " has ", table_->cells(*row), " cells, but the header has ", width);
    }
  }
  if (last && request.needs_numbers && is_total(*last)) {
    note(*last, " looks like a total, and is counted; -v drops it");
  }
  return notes;
}

std::vector<std::string> TableBody::notes(const Request& request) const {
  std::vector<std::string> notes = notes_on_rows(request);
  for (const auto& [place, column] : wanted_) {
    if (request.needs_time && holds_day_numbers(place)) {
      notes.push_back(concat("if column ", place + 1,
                             " holds a spreadsheet's day numbers, format it as dates; ",
                             "as times, numbers are seconds since 1970"));
    }
    if (!request.fields[column].is_time() && is_indented(place)) {
      notes.push_back(concat("the cells of column ", place + 1,
                             " start with a space, which is part of their ",
                             "values; --replace '^ +' '' drops it from keys"));
    }
  }
  return notes;
}

}  // namespace tallyho::formats
