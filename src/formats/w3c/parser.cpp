#include "formats/w3c/parser.hpp"

#include <vector>

#include "base/simd.hpp"
#include "formats/log_lines.hpp"
#include "formats/w3c/cells.hpp"
#include "formats/w3c/directives.hpp"
#include "formats/w3c/row.hpp"
#define HWY_TARGET_INCLUDE "formats/w3c/parser.cpp"
#include <hwy/foreach_target.h>

#include "formats/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

template <class CellAt>
HWY_INLINE std::string_view w3c_value(CellAt cell_at, W3cField field, Arena& scratch) {
  if (field.cell == kNoW3cCell) return kMissing;
  std::string_view value = cell_at(field.cell);
  if (HWY_UNLIKELY(*value.data() == '"')) value = unquote_w3c_cell(value, scratch);
  if (field.date == kNoW3cCell) return value;
  std::string_view date = cell_at(field.date);
  if (HWY_UNLIKELY(*date.data() == '"')) date = unquote_w3c_cell(date, scratch);
  char* const middle = copy_padded(scratch.reserve(date.size() + 1 + value.size()), date);
  *middle = 'T';
  return scratch.commit(copy_padded(middle + 1, value));
}

struct PlainCells {
  std::string_view line;
  bool tabs;

  HWY_INLINE std::string_view operator()(size_t cell) const {
    return tabs ? nth_cell(line, cell, '\t') : nth_word(line, cell);
  }
};

HWY_NOINLINE Verdict parse_w3c_row(std::string_view line, const W3cCells& cells, std::span<Column> columns,
                                   size_t i, Arena& scratch) {
  if (is_blank_line(line)) return Verdict::ignored;
  const std::optional<W3cRow> row = W3cRow::split(line, cells.count, cells.separator == ',');
  if (!row || cells.count == 0) return Verdict::bad;
  for (size_t column = 0; column < cells.fields.size(); ++column) {
    columns[column][i] =
        w3c_value([&](size_t cell) { return row->cell(cell); }, cells.fields[column], scratch);
  }
  return Verdict::parsed;
}

// A record has as many cells as there are names, between tabs or else between spaces. Quotes group cells only
// if the count is wrong without them, since IIS does not escape the quotes that a client sends.
void parse_w3c(RecordBatch& batch, const W3cCells& cells, Arena& scratch) {
  const size_t plain_count = cells.separator == ',' ? 0 : cells.count;
  for (size_t i = 0, size = batch.size; i < size; ++i) {
    const std::string_view line = without_nuls_and_mark(batch.records[i]);
    const size_t words = count_marked(line, WordStarts());
    const bool tabs = plain_count > 1 && count_marked(line, Delimiters{'\t'}) + 1 == plain_count;
    if (HWY_UNLIKELY(words == 0 || (!tabs && words != plain_count))) {
      batch.verdicts[i] = parse_w3c_row(line, cells, batch.columns, i, scratch);
      continue;
    }
    batch.verdicts[i] = Verdict::parsed;
    for (size_t column = 0; column < cells.fields.size(); ++column) {
      batch.columns[column][i] = w3c_value(PlainCells{line, tabs}, cells.fields[column], scratch);
    }
  }
}

// An unset value is a dash, as in other logs, whatever the header calls it.
HWY_INLINE std::string_view zeek_value(std::string_view line, const W3cCells& cells, size_t cell) {
  static constexpr std::array<char, 1 + kPadding> kDash{'-'};
  if (cell == kNoW3cCell) return kMissing;
  const std::string_view value = nth_cell(line, cell, cells.separator);
  if (value == cells.unset) return {kDash.data(), 1};
  return value == cells.empty ? value.substr(0, 0) : value;
}

// Zeek escapes a separator within a value.
void parse_zeek(RecordBatch& batch, const W3cCells& cells) {
  for (size_t i = 0, size = batch.size; i < size; ++i) {
    const std::string_view line = without_nuls_and_mark(batch.records[i]);
    if (HWY_UNLIKELY(line.empty() || count_marked(line, Delimiters{cells.separator}) + 1 != cells.count)) {
      batch.verdicts[i] = is_blank_line(line) ? Verdict::ignored : Verdict::bad;
      continue;
    }
    batch.verdicts[i] = Verdict::parsed;
    for (size_t column = 0; column < cells.fields.size(); ++column) {
      batch.columns[column][i] = zeek_value(line, cells, cells.fields[column].cell);
    }
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

class W3cParser : public Parser {
 public:
  W3cParser(const FormatType& type, const W3cDialect& dialect, std::span<const FieldRef> fields)
      : type_(&type), dialect_(&dialect), fields_(fields.begin(), fields.end()) {}

  void start_chunk(const input::Context& context) override {
    use_header(context ? std::string_view(*context) : "\n");
  }

  // Directives never reach the line filters, and the records of a batch share one header.
  size_t split(std::string_view& text, RecordBatch& batch) override {
    const char* const end = end_of(text);
    const size_t count = split_lines(text, batch.records);
    batch.size = 0;
    for (size_t i = 0; i < count; ++i) {
      const std::string_view line = batch.records[i];
      const std::string_view directive = directive_of(line);
      if (directive.empty()) {
        batch.records[batch.size++] = line;
      } else if (const W3cHeader header(*dialect_, header_); header.is_changed_by(directive)) {
        if (batch.size > 0) {
          text = {line.data(), end};
          return i;
        }
        use_header(header.with(directive));
      }
    }
    return count;
  }

  void parse(RecordBatch& batch, Arena& scratch) override {
    if (dialect_->is_zeek) {
      TALLYHO_DISPATCH(parse_zeek)(batch, cells_);
    } else {
      TALLYHO_DISPATCH(parse_w3c)(batch, cells_, scratch);
    }
    for (const Derivation& field : cells_.derivations) {
      for (size_t i = 0; i < batch.size; ++i) {
        if (batch.verdicts[i] != Verdict::parsed) batch.columns[field.column][i] = kMissing;
      }
      field.apply(batch, scratch);
    }
  }

 private:
  void use_header(std::string_view header) {
    if (header == header_) return;
    cells_ = locate_w3c_fields(*type_, *dialect_, fields_, {*dialect_, header});
    header_ = header;
  }

  const FormatType* type_;
  const W3cDialect* dialect_;
  std::vector<FieldRef> fields_;
  std::string header_;
  W3cCells cells_;
};

}  // namespace

std::unique_ptr<Parser> w3c_parser(const FormatType& type, const W3cDialect& dialect,
                                   std::span<const FieldRef> fields) {
  return std::make_unique<W3cParser>(type, dialect, fields);
}

}  // namespace tallyho::formats
#endif
