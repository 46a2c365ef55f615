#include "formats/csv_head.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "formats/log_text.hpp"
#include "formats/recognize.hpp"
#include "formats/suggest.hpp"

namespace tallyho::formats {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct SeparatorLine {
  std::optional<char> separator;
  size_t size = 0;
};

SeparatorLine read_separator_line(std::string_view head) {
  const size_t line_break = head.substr(0, 16).find('\n');
  const std::string_view line = without_outer(head.substr(0, line_break), "\"\r");
  if (line_break == kNowhere || line.size() != 5 || !same_name(line.substr(0, 4), "sep=")) return {};
  return {line[4], line_break + 1};
}

// How well a separator suits a table; more is better. One that yields the names comes first, then one that
// splits the header, and then the one on which most rows agree.
auto merit(const TableHead& table, const Request& request) {
  const std::optional<HeadRow> named = table.row_with_names(request);
  const std::optional<HeadRow> header = named ? named : table.first_row();
  const TableHead::Shape shape = table.shape();
  const bool splits_rows = shape.width > 1;
  // A title with a comma in it says nothing, and commas in 1,5;2,5 are decimal marks.
  const bool splits_header = header && header->cells > 1 && (named || splits_rows);
  return std::tuple(named.has_value(), named && table.filled_cells(*named, 2) > 1,
                    named ? kNowhere - named->index : 0, splits_header, splits_rows ? shape.agreeing : 0,
                    splits_rows && table.dialect().separator == ';', shape.width);
}

}  // namespace

bool asks_for_names(const Request& request) {
  return !std::ranges::all_of(request.fields, &FieldRef::number);
}

TableHead::TableHead(std::string_view head, bool whole, Dialect dialect)
    : dialect_(dialect), begin_(read_separator_line(head).size) {
  const std::unique_ptr<input::Cutter> cutter = row_cutter(dialect);
  const size_t cut = cutter->cut(head.substr(begin_));
  text_ = head.substr(0, begin_ + (cut == kNowhere ? 0 : cut));
  wants_more_ = !whole && text_.size() < kHeadSize;
  if (whole && cutter->unfinished().empty()) text_ = head;
  if (whole && text_.size() != head.size()) unclosed_row_ = text_.size();
}

TableHead TableHead::choose(Format format, const Request& request, std::string_view head, bool whole) {
  const bool quoting = format == Format::csv;
  const auto read_with = [&](char separator) { return TableHead(head, whole, {separator, quoting}); };
  if (request.reading.delimiter) return read_with(*request.reading.delimiter);
  if (const std::optional<char> stated = read_separator_line(head).separator) return read_with(*stated);
  if (!quoting) return read_with('\t');

  TableHead best = read_with(',');
  std::optional<HeadRow> named = best.row_with_names(request);
  // A first row with the names among several can be rivalled only by a separator within it.
  const bool on_top = named && named->index == 0 && !best.is_title(*named);
  const std::string_view contested = on_top ? head.substr(0, named->end) : head;
  for (const char separator : {';', '\t', '|'}) {
    if (contested.find(separator) == kNowhere) continue;
    const TableHead other = read_with(separator);
    if (merit(other, request) <= merit(best, request)) continue;
    best = other;
    named = best.row_with_names(request);
  }
  // Under a header without a separator, the comma of 12,5 is not one.
  return named && named->cells == 1 ? read_with(Dialect::kNoSeparator) : best;
}

void TableHead::visit_rows(const std::function<bool(const HeadRow&)>& visit) const {
  std::string_view rest = text_.substr(begin_);
  const auto offset = [&](std::string_view part) { return static_cast<size_t>(part.data() - text_.data()); };
  size_t index = 0;
  Column rows;
  while (const size_t count = split_rows(rest, dialect_, rows).rows) {
    for (size_t i = 0; i < count; ++i) {
      if (offset(rows[i]) >= kHeadSize && index != 0) return;
      if (is_empty_row(rows[i], dialect_)) continue;
      const size_t end = offset(i + 1 < count ? rows[i + 1] : rest);
      if (!visit({rows[i], end, index++, count_cells(rows[i], dialect_)})) return;
    }
  }
}

void TableHead::for_each_row(const std::function<void(const HeadRow&)>& visit) const {
  visit_rows([&](const HeadRow& row) {
    if (row.end <= kHeadSize || row.index == 0) visit(row);
    return true;
  });
}

std::optional<HeadRow> TableHead::first_row() const {
  std::optional<HeadRow> first;
  visit_rows([&](const HeadRow& row) {
    first = row;
    return false;
  });
  return first;
}

std::optional<HeadRow> TableHead::row_with_names(const Request& request) const {
  if (!asks_for_names(request)) return std::nullopt;
  std::optional<HeadRow> found;
  visit_rows([&](const HeadRow& row) {
    if (found && (is_title(row) || row.end > kHeadSize)) return true;
    const auto present = [&](const FieldRef& field) {
      return field.number != 0 || place_of(field, row) != kNowhere;
    };
    if (std::ranges::all_of(request.fields, present)) found = row;
    return !found || is_title(*found);
  });
  return found;
}

std::optional<HeadRow> TableHead::likely_header() const {
  const size_t width = shape().width;
  std::optional<HeadRow> found;
  for_each_row([&](const HeadRow& row) {
    if (!found && row.cells >= width && 2 * filled_cells(row) > width) found = row;
  });
  return found ? found : first_row();
}

TableHead::Shape TableHead::shape() const {
  Shape shape;
  std::map<size_t, size_t> rows_by_width;
  for_each_row([&](const HeadRow& row) {
    ++shape.rows;
    const size_t agreeing = ++rows_by_width[row.cells];
    if (std::tie(agreeing, row.cells) > std::tie(shape.agreeing, shape.width)) {
      shape.agreeing = agreeing;
      shape.width = row.cells;
    }
  });
  return shape;
}

size_t TableHead::filled_cells(const HeadRow& row, size_t most) const {
  size_t filled = 0;
  find_cell(row.text, dialect_,
            [&](std::string_view cell) { return !is_empty_cell(cell, dialect_) && ++filled == most; });
  return filled;
}

std::vector<std::string> TableHead::values(const HeadRow& row) const {
  std::vector<std::string> all;
  all.reserve(row.cells);
  for_each_cell(row.text, dialect_,
                [&](std::string_view cell) { all.push_back(value_of_cell(cell, dialect_)); });
  return all;
}

size_t TableHead::place_of(std::string_view name, const HeadRow& row) const {
  const size_t exact = find_cell(
      row.text, dialect_, [&](std::string_view cell) { return value_of_cell(cell, dialect_) == name; });
  if (exact != kNowhere) return exact;
  return find_cell(row.text, dialect_,
                   [&](std::string_view cell) { return same_name(value_of_cell(cell, dialect_), name); });
}

size_t TableHead::place_of(const FieldRef& field, const HeadRow& row) const {
  if (!field.is_time()) return place_of(field.name, row);
  for (const std::string_view name : kTimeNames) {
    if (const size_t place = place_of(name, row); place != kNowhere) return place;
  }
  return kNowhere;
}

}  // namespace tallyho::formats
