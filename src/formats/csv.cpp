#include "formats/csv.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/csv_head.hpp"
#include "formats/csv_scan.hpp"
#include "formats/csv_values.hpp"
#include "formats/recognize.hpp"
#include "formats/suggest.hpp"

namespace tallyho::formats {
namespace {

class TableParser final : public Parser {
 public:
  TableParser(Dialect dialect, std::span<const WantedCell> wanted) : dialect_(dialect), wanted_(wanted) {}

  size_t split(std::string_view& text, RecordBatch& batch) override {
    split_ = split_rows(text, dialect_, batch.records);
    batch.size = split_.rows;
    return split_.lines;
  }

  void parse(RecordBatch& batch, Arena& scratch) override {
    for (size_t row = 0; row < batch.size; ++row) batch.verdicts[row] = judge(batch.records[row]);
    find_cells(batch, wanted_, {dialect_.separator, split_.quoted}, scratch);
  }

 private:
  Verdict judge(std::string_view row) const {
    if (split_.doubtful && is_malformed_row(row, dialect_)) return Verdict::bad;
    const bool starts_with_text = !row.empty() && row[0] > '"' && row[0] != dialect_.separator;
    return !starts_with_text && is_empty_row(row, dialect_) ? Verdict::ignored : Verdict::parsed;
  }

  Dialect dialect_;
  std::span<const WantedCell> wanted_;
  RowSplit split_;  // What is known of the batch.
};

class TableLayout final : public Layout {
 public:
  TableLayout(Dialect dialect, std::vector<WantedCell> wanted)
      : dialect_(dialect), wanted_(std::move(wanted)) {
    std::ranges::sort(wanted_, {}, &WantedCell::place);
    format = dialect.quoting ? "csv" : "tsv";
    splittable = !dialect.quoting;
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<TableParser>(dialect_, wanted_); }
  std::unique_ptr<input::Cutter> cutter() const override { return row_cutter(dialect_); }

 private:
  Dialect dialect_;
  std::vector<WantedCell> wanted_;
};

size_t line_at(std::string_view head, size_t offset) { return count_line_breaks(head.substr(0, offset)) + 1; }

size_t line_of(std::string_view head, const HeadRow& row) {
  return line_at(head, static_cast<size_t>(row.text.data() - head.data()));
}

// Old Mac programs end rows with CR alone, which would make the whole file one header.
void refuse_carriage_returns(const HeadRow& row, Dialect dialect) {
  if (row.text.find('\r') == std::string_view::npos) return;
  for_each_cell(row.text, dialect, [&](std::string_view cell) {
    const size_t unquoted = dialect.quoting && cell.starts_with('"') ? cell.find("\"\r") : cell.find('\r');
    if (unquoted != cell.npos && !cell.ends_with('\r') && cell.substr(unquoted).find('\n') == cell.npos) {
      fail(kLoneCarriageReturns);
    }
  });
}

[[noreturn]] void fail_for_lack_of_names(const TableHead& table, const Request& request, bool would_be_csv) {
  const HeadRow header = *table.likely_header();
  const FieldRef& lacking = *std::ranges::find_if(request.fields, [&](const FieldRef& field) {
    return field.number == 0 && table.place_of(field, header) == std::string_view::npos;
  });
  std::vector<std::string> names = table.values(header);
  std::erase(names, "");
  if (lacking.is_time()) {
    fail("no column has the name of a time; give one with --time", suggestion("time", names));
  }
  if (would_be_csv) {
    fail("as TSV it has no column named ", quote(lacking.name), ", but with --format csv it has");
  }
  fail("no column is named ", quote(lacking.name), suggestion(lacking.name, names),
       header.cells == 1 ? " (if its cells have another separator, give it with -d)" : "");
}

std::vector<std::string> notes_on(const TableHead& table, const Request& request, std::string_view head,
                                  const HeadRow& header) {
  std::vector<std::string> notes;
  const size_t line = line_of(head, header);
  if (header.index != 0) {
    notes.push_back(concat("the header is line ", line, "; skipped ", header.index,
                           header.index == 1 ? " title row" : " title rows", " above it"));
  } else if (!asks_for_names(request) && !request.fields.empty()) {
    notes.push_back(concat("line ", line, " was taken as the header; give --no-header if it is data"));
  }
  if (!asks_for_names(request)) return notes;
  // An unquoted separator in a value shifts the cells after it.
  std::optional<HeadRow> long_row;
  table.for_each_row([&](const HeadRow& row) {
    if (long_row || row.index <= header.index || row.cells <= header.cells) return;
    if (table.filled_cells(row) > header.cells) long_row = row;
  });
  if (long_row) {
    notes.push_back(concat("line ", line_of(head, *long_row), " has ", long_row->cells,
                           " cells, but the header has ", header.cells));
  }
  return notes;
}

std::optional<HeadRow> find_header(const TableHead& table, const Request& request) {
  if (request.fields.empty()) return table.likely_header();
  return asks_for_names(request) ? table.row_with_names(request) : table.first_row();
}

// Tabs mean TSV, unless cells are quoted as a spreadsheet quotes them.
bool has_sound_quotes(const TableHead& table) {
  bool quoted = false;
  bool malformed = table.unclosed_row() != std::string_view::npos;
  table.for_each_row([&](const HeadRow& row) {
    for_each_cell(row.text, table.dialect(), [&](std::string_view cell) { quoted |= cell.starts_with('"'); });
    malformed = malformed || is_malformed_row(row.text, table.dialect());
  });
  return quoted && !malformed;
}

}  // namespace

std::optional<Format> looks_like_table(const Request& request, std::string_view head, bool whole) {
  const TableHead table = TableHead::choose(Format::csv, request, head, whole);
  const std::optional<HeadRow> named = table.row_with_names(request);
  // Any line of text might consist of a name, so a header of one cell must come first.
  const bool has_header = named && (named->cells > 1 || named->index == 0);
  // The lines of indented JSON end with commas.
  if (!has_header && (head[0] == '[' || head[0] == '{' || !table.shape().is_regular())) return std::nullopt;
  return table.dialect().separator == '\t' && !has_sound_quotes(table) ? Format::tsv : Format::csv;
}

std::unique_ptr<Layout> table_layout(Format format, const Request& request, std::string_view head,
                                     bool whole) {
  if (!request.reading.header && asks_for_names(request)) {
    fail("without a header its columns have only numbers; use those, or leave out --no-header");
  }
  const TableHead table = TableHead::choose(format, request, head, whole);
  const std::optional<HeadRow> first = table.first_row();
  const std::optional<HeadRow> header = request.reading.header ? find_header(table, request) : first;
  if (!whole && (!first || (!header && table.wants_more()))) return nullptr;
  if (first) refuse_carriage_returns(*first, table.dialect());
  if (!header && table.unclosed_row() != head.npos) {
    fail("line ", line_at(head, table.unclosed_row()), ": a quote is not closed");
  }
  if (!header && first) {
    const auto as_csv = TableHead::choose(Format::csv, request, head, whole).row_with_names(request);
    fail_for_lack_of_names(table, request, as_csv.has_value());
  }

  std::vector<WantedCell> wanted;
  for (const FieldRef& field : request.fields) {
    const size_t place = field.number != 0 ? field.number - 1 : header ? table.place_of(field, *header) : 0;
    wanted.push_back({place, wanted.size()});
  }
  auto layout = std::make_unique<TableLayout>(table.dialect(), wanted);
  layout->header_size = table.begin();
  if (header && request.reading.header) {
    layout->header_size = header->end;
    const auto past_header = [&](const FieldRef& field) { return field.number > header->cells; };
    if (request.fields.empty() || std::ranges::any_of(request.fields, past_header)) {
      layout->names = table.values(*header);
    }
    layout->notes = notes_on(table, request, head, *header);
  } else if (request.fields.empty()) {
    layout->names.resize(table.shape().width);
  }
  if (request.needs_numbers) layout->decimal_mark = decimal_mark_of(table, layout->header_size, wanted);
  if (request.needs_time) layout->date_order = date_order_of(table, layout->header_size, wanted);
  for (const WantedCell& cell : wanted) {
    if (!request.needs_time || !holds_day_numbers(table, layout->header_size, cell.place)) continue;
    layout->notes.push_back(concat("if column ", cell.place + 1,
                                   " holds a spreadsheet's day numbers, format ",
                                   "it as dates; as times, numbers are seconds since 1970"));
  }
  return layout;
}

}  // namespace tallyho::formats
