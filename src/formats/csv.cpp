#include "formats/csv.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/csv_body.hpp"
#include "formats/csv_cells.hpp"
#include "formats/csv_head.hpp"
#include "formats/suggest.hpp"

namespace tallyho::formats {
namespace {

class TableParser final : public Parser {
 public:
  TableParser(Dialect dialect, std::span<const WantedCell> wanted) : dialect_(dialect), wanted_(wanted) {}

  size_t split(std::string_view& text, RecordBatch& batch) override {
    split_ = split_rows(text, dialect_, split_.quoted, batch.records);
    batch.size = split_.rows;
    return split_.lines;
  }

  void parse(RecordBatch& batch, Arena& scratch) override {
    judge(batch);
    find_cells(batch, wanted_, {dialect_.separator, split_.quoted}, scratch);
  }

 private:
  void judge(RecordBatch& batch) const {
    const Dialect dialect = dialect_;
    const std::span rows(batch.records.data(), batch.size);
    batch.verdicts.fill(Verdict::parsed);
    for (size_t i = 0; i < rows.size(); ++i) {
      const bool starts_with_text = !rows[i].empty() && rows[i][0] > '"' && rows[i][0] != dialect.separator;
      if (!starts_with_text && is_empty_row(rows[i], dialect)) batch.verdicts[i] = Verdict::ignored;
    }
    for (size_t i = 0; split_.doubtful && i < rows.size(); ++i) {
      if (is_malformed_row(rows[i], dialect)) batch.verdicts[i] = Verdict::bad;
    }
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

[[noreturn]] void fail_for_lack_of_names(const TableHead& table, const Request& request) {
  const HeadRow header = *table.likely_header();
  const FieldRef& lacking = *std::ranges::find_if(request.fields, [&](const FieldRef& field) {
    return field.number == 0 && table.place_of(field, header) == std::string_view::npos;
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

std::optional<HeadRow> find_header(const TableHead& table, const Request& request) {
  if (request.fields.empty()) return table.likely_header();
  return request.has_names() ? table.row_with_names(request) : table.first_row();
}

void note_header(const TableHead& table, const HeadRow& header, const Request& request, Layout& layout) {
  if (header.index != 0) {
    layout.notes.push_back(concat("the header is line ", table.line_of(header), "; skipped ", header.index,
                                  header.index == 1 ? " title row" : " title rows", " above it"));
  } else if (!request.has_names() && !request.fields.empty()) {
    layout.notes.push_back(
        concat("line ", table.line_of(header), " was taken as the header; give --no-header if it is data"));
  }
}

std::unique_ptr<Layout> layout_below(const std::optional<HeadRow>& header, const TableHead& table,
                                     const Request& request) {
  std::vector<WantedCell> wanted;
  for (const FieldRef& field : request.fields) {
    const size_t place = field.number != 0 ? field.number - 1 : header ? table.place_of(field, *header) : 0;
    wanted.push_back({place, wanted.size()});
  }
  auto layout = std::make_unique<TableLayout>(table.dialect(), wanted);
  layout->header_size = header ? header->end : table.begin();
  if (header) {
    const auto past_header = [&](const FieldRef& field) { return field.number > table.cells(*header); };
    if (request.fields.empty() || std::ranges::any_of(request.fields, past_header)) {
      layout->names = table.values(*header);
    }
    note_header(table, *header, request, *layout);
  } else if (request.fields.empty()) {
    layout->names.resize(table.shape().width);
  }
  const TableBody body(table, header, wanted);
  if (request.needs_numbers) layout->decimal_mark = body.decimal_mark();
  if (request.needs_time) layout->date_order = body.date_order();
  std::ranges::move(body.doubts(request), std::back_inserter(layout->notes));
  return layout;
}

}  // namespace

std::optional<Format> looks_like_table(const Request& request, const Head& head) {
  const TableHead table = TableHead::choose(Format::csv, request, head);
  const std::optional<HeadRow> named = table.row_with_names(request);
  // Any line of text might consist of a name, so a header of one cell must come first.
  const bool has_header = named && (named->index == 0 || table.cells(*named) > 1);
  // Indented JSON and log messages have commas too.
  if (!has_header && (head.text[0] == '[' || head.text[0] == '{' || !table.shape().is_regular())) {
    return std::nullopt;
  }
  // Tabs mean TSV, unless cells are quoted as a spreadsheet quotes them.
  return table.dialect().separator == '\t' && !table.has_sound_quotes() ? Format::tsv : Format::csv;
}

std::unique_ptr<Layout> table_layout(Format format, const Request& request, const Head& head) {
  if (!request.reading.header && request.has_names()) {
    fail("without a header its columns have only numbers; use those, or leave out --no-header");
  }
  const TableHead table = TableHead::choose(format, request, head);
  const std::optional<HeadRow> first = table.first_row();
  const std::optional<HeadRow> header = request.reading.header ? find_header(table, request) : first;
  if (!head.whole() && (!first || (!header && table.wants_more()))) return nullptr;
  if (first) refuse_carriage_returns(*first, table.dialect());
  if (!header && table.unclosed_row() != std::string_view::npos) {
    fail("line ", table.line_at(table.unclosed_row()), ": a quote is not closed");
  }
  if (!header && first) {
    if (TableHead::choose(Format::csv, request, head).row_with_names(request)) {
      fail("its header has quotes or another separator than TSV allows; read it with --format csv");
    }
    fail_for_lack_of_names(table, request);
  }
  auto layout = layout_below(request.reading.header ? header : std::nullopt, table, request);
  // Spreadsheets quote the cells of what they call TSV.
  const bool tsv_by_name = format == Format::tsv && request.reading.format == Format::automatic;
  if (tsv_by_name && TableHead(head, {table.dialect().separator}).has_sound_quotes()) {
    layout->notes.emplace_back("quotes are text in TSV; if they enclose cells, read it with --format csv");
  }
  return layout;
}

}  // namespace tallyho::formats
