// The forms for people. The first rows are held back until they have sized the columns and scaled the bars;
// the rest stream through, and widen a column only where they must.
#include "output/held_rows.hpp"
#include "output/printers.hpp"
#include "output/styles.hpp"
#include "output/table_cells.hpp"

namespace tallyho::output {
namespace {

class TablePrinter final : public RowSink {
 public:
  TablePrinter(const Printing& printing, Write write)
      : medium_(printing.form == Form::markdown ? Medium::markdown : Medium::terminal),
        out_(std::move(write), 4 * kKiB),
        held_(printing.lookahead) {
    if (printing.terminal && medium_ == Medium::terminal) {
      line_width_ = printing.terminal->columns;
      color_ = printing.terminal->color;
    }
  }

  void begin(const Header& header) override {
    layout_.emplace(header, medium_);
    scale_ = {};
    drawn_ = drawn_column(header);
    compared_ = header.compared;
    coverage_ = Coverage(header);
    streaming_ = false;
  }

  void row(const Row& row) override {
    coverage_.add(row);
    const bool widened = layout_->widen(row);
    if (!streaming_) {
      scale_.include(approximate(row.numbers[drawn_]));
      if (held_.hold(row)) return;
      start_streaming();
    } else if (widened) {
      layout_->fit(line_width_);
    }
    put_row(row);
  }

  void end() override {
    if (!streaming_) start_streaming();
    if (medium_ == Medium::markdown) out_.put('\n');
    styled(kFaint, [&] { out_.put(coverage_.footer()); });
    out_.put('\n');
    out_.flush();
  }

 private:
  void start_streaming() {
    streaming_ = true;
    layout_->fit(line_width_);
    put_line([&](const TableColumn& column) {
      if (!column.aligns_left()) pad(column.width, shown_width(column.title, medium_));
      const size_t taken = put_text(column.title, column, kBold);
      return column.aligns_left() ? taken : column.width;
    });
    if (medium_ == Medium::markdown) {
      put_line([&](const TableColumn& column) {
        put_plain(std::string(column.width - 1, '-') + (column.aligns_left() ? '-' : ':'));
        return column.width;
      });
    }
    held_.release([&](const Row& row) { put_row(row); });
  }

  // `put_cell` returns the width that it took.
  void put_line(const auto& put_cell) {
    const bool ruled = medium_ == Medium::markdown;
    for (const TableColumn& column : layout_->columns()) {
      if (column.width == 0) continue;
      if (ruled) put_plain("| ");
      pad(column.width, put_cell(column));
      spaces_ += ruled ? 1 : TableLayout::kGap;
    }
    if (ruled) put_plain("|");
    spaces_ = 0;
    out_.put('\n');
  }

  void put_row(const Row& row) {
    put_line([&](const TableColumn& column) { return put_cell(row, column); });
  }

  size_t put_cell(const Row& row, const TableColumn& column) {
    switch (column.kind) {
      case TableColumn::Kind::number: return put_figure(row, column, "");
      case TableColumn::Kind::share: return put_figure(row, column, kFaint);
      case TableColumn::Kind::change:
      case TableColumn::Kind::trend: return put_figure(row, column, direction(row));
      case TableColumn::Kind::bar: return put_bar(row, column);
      case TableColumn::Kind::key: break;
    }
    const std::string_view key = row.keys[column.index];
    return label_of(key).empty() ? put_text(key, column, "") : put_text(label_of(key), column, kFaint);
  }

  size_t put_figure(const Row& row, const TableColumn& column, std::string_view style) {
    const Figure figure = figure_for(row, column, coverage_);
    pad(column.width - column.fraction, figure.whole_width());
    styled(style, [&] {
      out_.put(figure.whole);
      out_.put(figure.fraction);
    });
    return column.width - column.fraction + figure.fraction.size();
  }

  size_t put_bar(const Row& row, const TableColumn& column) {
    const double value = approximate(row.numbers[drawn_]);
    size_t taken = 0;
    if (value != 0) {
      styled(compared_ ? direction(row) : kCyan, [&] { taken = scale_.draw(out_, value, column.width); });
    }
    return taken;
  }

  size_t put_text(std::string_view text, const TableColumn& column, std::string_view style) {
    if (text.empty()) return 0;
    size_t taken = 0;
    styled(style, [&] {
      taken = line_width_ ? put_shortened(out_, text, column.width) : put_shown(out_, text, medium_);
    });
    return taken;
  }

  static std::string_view direction(const Row& row) {
    const double change = approximate(row.numbers[0]);
    return change > 0 ? kGreen : change < 0 ? kRed : kFaint;
  }

  void styled(std::string_view style, const auto& put) {
    out_.put_spaces(std::exchange(spaces_, 0));
    put_styled(out_, color_ ? style : "", put);
  }

  void put_plain(std::string_view text) {
    styled("", [&] { out_.put(text); });
  }

  void pad(size_t width, size_t taken) { spaces_ += width - std::min(width, taken); }

  Medium medium_;
  std::optional<size_t> line_width_;
  bool color_ = false;
  Writer out_;
  size_t spaces_ = 0;  // Written only when more text follows, so that no line ends in padding.
  HeldRows held_;

  // Of the result being printed.
  std::optional<TableLayout> layout_;
  BarScale scale_;
  size_t drawn_ = 0;  // The number that the bars show.
  bool compared_ = false;
  bool streaming_ = false;
  Coverage coverage_;
};

}  // namespace

std::unique_ptr<RowSink> make_table_printer(const Printing& printing, Write write) {
  return std::make_unique<TablePrinter>(printing, std::move(write));
}

}  // namespace tallyho::output
