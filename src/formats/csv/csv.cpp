#include "formats/csv/csv.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/csv/body.hpp"
#include "formats/csv/cells.hpp"
#include "formats/csv/cutter.hpp"
#include "formats/csv/head.hpp"
#include "formats/csv/names.hpp"
#include "formats/csv/parser.hpp"
#include "formats/csv/sniffer.hpp"
#include "formats/name_match.hpp"
#include "formats/suggest.hpp"

namespace tallyho::formats {
namespace {

class CsvLayout final : public Layout {
 public:
  CsvLayout(RowFilter filter, std::vector<WantedCell> wanted, bool whole_rows)
      : Layout(type_of(filter.dialect().format())),
        filter_(std::move(filter)),
        wanted_(std::move(wanted)),
        whole_rows_(whole_rows) {
    std::ranges::sort(wanted_, {}, &WantedCell::place);
    splittable = !filter_.dialect().quoting;
  }

  std::unique_ptr<Parser> parser() const override { return table_parser(filter_, wanted_); }
  std::unique_ptr<input::Cutter> cutter() const override {
    return row_cutter(
        filter_.dialect(), filter_.comments(),
        whole_rows_ ? "a quote is not closed (--format fields counts lines instead)" : kUnclosedQuote);
  }

  std::string why_bad(std::string_view row) const override {
    if (filter_.is_lone_name(row)) return ": it repeats the header; if it is data, ask for column 1";
    return is_malformed_row(row, filter_.dialect()) ? ": text follows a closing quote"
                                                    : ": it has no separator, and may be a title";
  }

  void visit_cells(std::string_view row, const std::function<bool(std::string_view)>& visit) const override {
    Dialect dialect = filter_.dialect();
    // A query for the name of an only column does not split the rows, and neither does this.
    if (names.size() == 1 && !names[0].empty()) dialect.separator = Dialect::kNoSeparator;
    find_cell(row, dialect, [&](std::string_view cell) { return !visit(value_of_cell(cell, dialect)); });
  }

  const RowFilter& filter() const { return filter_; }

 private:
  RowFilter filter_;
  std::vector<WantedCell> wanted_;
  bool whole_rows_;
};

[[noreturn]] void fail_for_lack_of_names(const TableHead& table, const Request& request) {
  const HeadRow header = *table.likely_header();
  const FieldRef& lacking = *std::ranges::find_if(request.fields, [&](const FieldRef& field) {
    return field.number == 0 && table.places_of(field, header).empty();
  });
  std::vector<std::string> names = table.values(header);
  std::erase(names, "");
  const std::string_view hint =
      table.cells(header) == 1 ? " (if its cells have another separator, give it with -d)" : "";
  if (lacking.is_time()) {
    fail("no column has the name of a time; give one with --time", suggestion("time", names), hint);
  }
  fail("no column is named ", quote(lacking.name), suggestion(lacking.name, names), hint);
}

// Whether the query uses no field, and only the file's name says that it is a table.
bool wants_whole_rows(const Request& request) {
  return request.fields.empty() && !request.needs_time && request.reading.format == Format::automatic;
}

// For counting whole rows: the header only if it looks like one, so that a plain list keeps its first row.
std::optional<HeadRow> evident_header(const TableHead& table) {
  const std::optional<HeadRow> row = table.likely_header();
  if (!row || table.cells(*row) == 1 || table.widths().width == 1) return std::nullopt;
  return looks_like_names(table, *row) ? row : std::nullopt;
}

// The decoder converts CR line ends only if the text has few LFs. Otherwise such rows arrive as one long row.
void check_line_ends(const TableHead& table, const std::optional<HeadRow>& header) {
  if (!header || !table.has_inner_return(*header)) return;
  fail("line ", table.line_of(*header),
       ": some lines end in CR alone and others in LF; convert them with tr '\\r' '\\n'");
}

std::optional<HeadRow> find_header(const TableHead& table, const Request& request) {
  if (request.fields.empty()) return table.likely_header();
  return request.has_names() ? table.row_with_names(request) : table.first_row_below_comments();
}

size_t place_of_name(const FieldRef& field, const TableHead& table, const HeadRow& header) {
  const std::vector<size_t> places = table.places_of(field, header);
  return only_place(places, field.is_time() ? table.values(header)[places[0]] : field.name, field.is_time());
}

RowFilter filter_below(const std::optional<HeadRow>& header, const TableHead& table, const Request& request) {
  RowFilter filter(table.dialect(), table.comment_rule(header));
  filter.drop_title(table.separator_line());
  // If no name was asked for, the first row may be data, and then its repeats must not be dropped.
  if (!header || (!request.has_names() && !looks_like_names(table, *header))) return filter;
  filter.drop_header(header->text);
  if (request.has_names()) filter.reject_lone_name();
  for (auto row = table.first_row(); row && row->index < header->index; row = table.row_after(*row)) {
    if (!filter.comments().matches(row->text)) filter.drop_title(row->text);
  }
  return filter;
}

void note_header(const TableHead& table, const HeadRow& header, const Request& request, CsvLayout& layout) {
  if (header.index != 0) {
    layout.notes.push_back(concat("the header is line ", table.line_of(header), "; skipped ", header.index,
                                  header.index == 1 ? " title row" : " title rows", " above it"));
  }
  if (!request.has_names() && (!request.fields.empty() || wants_whole_rows(request))) {
    layout.notes.push_back(
        concat("line ", table.line_of(header), " was taken as the header; give --no-header if it is data",
               layout.filter().drops_header() ? ", since its repeats are dropped too" : ""));
  }
}

std::unique_ptr<Layout> layout_below(const std::optional<HeadRow>& header, const TableHead& table,
                                     const Request& request) {
  std::vector<WantedCell> wanted;
  for (const FieldRef& field : request.fields) {
    const size_t place = field.number != 0 ? field.number - 1
                         : header          ? place_of_name(field, table, *header)
                                           : 0;
    wanted.push_back({place, wanted.size()});
  }
  auto layout =
      std::make_unique<CsvLayout>(filter_below(header, table, request), wanted, wants_whole_rows(request));
  const bool lists_names = request.fields.empty() && !wants_whole_rows(request);
  layout->header_size = header ? header->end : table.begin();
  if (header) {
    const auto past_header = [&](const FieldRef& field) { return field.number > table.cells(*header); };
    if (lists_names || std::ranges::any_of(request.fields, past_header)) {
      layout->names = table.values(*header);
    }
    note_header(table, *header, request, *layout);
  } else if (lists_names) {
    layout->names.resize(table.widths().width);
  }
  const TableBody body(table, header, layout->filter(), wanted);
  if (request.needs_numbers) layout->style.decimal_mark = body.decimal_mark();
  std::ranges::move(body.notes(request), std::back_inserter(layout->notes));
  return layout;
}

}  // namespace

bool starts_with_table_header(const Request& request, const Head& head) {
  if (!request.has_names()) return false;
  const std::optional<HeadRow> header = sniff_table(Format::csv, request, head).row_with_names(request);
  return header && header->index == 0;
}

std::optional<Format> looks_like_table(const Request& request, const Head& head) {
  const TableHead table = sniff_table(Format::csv, request, head);
  const std::optional<HeadRow> named = table.row_with_names(request);
  // Any line of text might consist of a name, so a header of one cell must come first.
  const bool has_header = named && (named->index == 0 || table.cells(*named) > 1);
  // Indented JSON and log messages have commas too.
  if (!has_header && (head.text[0] == '[' || head.text[0] == '{' || !table.widths().is_regular())) {
    return std::nullopt;
  }
  // Tabs mean TSV, unless cells are quoted as a spreadsheet quotes them.
  return table.dialect().separator == '\t' && !table.has_valid_quotes() ? Format::tsv : Format::csv;
}

std::unique_ptr<Layout> table_layout(const FormatType& type, const Request& request, const Head& head) {
  if (!request.reading.header && request.has_names()) {
    fail("without a header its columns have only numbers; use those, or leave out --no-header");
  }
  const TableHead table = sniff_table(type.format(), request, head);
  const std::optional<HeadRow> first = table.first_row();
  const std::optional<HeadRow> header = request.reading.header ? find_header(table, request) : first;
  if (!head.whole() && (!first || (!header && table.wants_more()))) return nullptr;
  check_line_ends(table, header ? header : table.likely_header());
  if (wants_whole_rows(request)) {
    return layout_below(request.reading.header ? evident_header(table) : std::nullopt, table, request);
  }
  if (!header && table.unclosed_row() != std::string_view::npos) {
    fail("line ", table.line_at(table.unclosed_row()), ": ", kUnclosedQuote);
  }
  if (!header && first) {
    if (sniff_table(Format::csv, request, head).row_with_names(request)) {
      fail("its header has quotes or another separator than TSV allows; read it with --format csv");
    }
    fail_for_lack_of_names(table, request);
  }
  auto layout = layout_below(request.reading.header ? header : std::nullopt, table, request);
  // Spreadsheets save quoted cells in files named *.tsv, although TSV has no quoting.
  const bool tsv_by_name = type.format() == Format::tsv && request.reading.format == Format::automatic;
  if (tsv_by_name && TableHead(head, {table.dialect().separator}).has_valid_quotes()) {
    layout->notes.emplace_back("quotes are text in TSV; if they enclose cells, read it with --format csv");
  }
  return layout;
}

}  // namespace tallyho::formats
