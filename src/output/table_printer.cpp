// The forms for people. The first rows are held back until they have sized the columns and scaled the bars;
// the rest stream through, and widen a column only where they must.
#include "base/fail.hpp"
#include "output/figures.hpp"
#include "output/held_rows.hpp"
#include "output/printers.hpp"
#include "output/table_layout.hpp"
#include "values/unit_table.hpp"

namespace tallyho::output {
namespace {

// Parameters of the terminal's "select graphic rendition".
constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kRed = "31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kCyan = "36";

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
    drawn_ = header.sorted_by.value_or(0);
    if (drawn_ < header.units.size() && header.units[drawn_] == kTime) drawn_ = 0;  // A time has no length.
    compared_ = header.compared;
    total_ = header.total;
    repeats_ = header.repeats;
    shown_ = 0;
    streaming_ = false;
  }

  void row(const Row& row) override {
    shown_ += row.count;
    // Some leaders of version 1 were saved without their total.
    total_ = std::max(total_, shown_);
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
    const uint64_t not_shown = total_ - shown_;
    std::string footer = concat(with_commas(total_), " in all, ", with_commas(not_shown), " not shown");
    if (not_shown > 0) footer += concat(" (", share_text(not_shown, total_), ')');
    if (repeats_ > 1) footer = concat(with_commas(total_ / repeats_), " in each of ", repeats_, " fields");
    styled(kFaint, [&] { out_.put(footer); });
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
      case TableColumn::Kind::number:
        return put_figure(figure_in(column.unit, row.numbers[column.index]), column, "");
      case TableColumn::Kind::change:
        return put_figure(figure_in(column.unit, row.numbers[0], true), column, direction(row));
      case TableColumn::Kind::share:
        return put_figure({share_text(row.count, total_ / repeats_)}, column, kFaint);
      case TableColumn::Kind::trend:
        return put_figure({trend_text(approximate(row.numbers[1]), approximate(row.numbers[2]))}, column,
                          direction(row));
      case TableColumn::Kind::bar: return put_bar(row, column);
      case TableColumn::Kind::key: break;
    }
    const std::string_view key = row.keys[column.index];
    return label_of(key).empty() ? put_text(key, column, "") : put_text(label_of(key), column, kFaint);
  }

  size_t put_figure(const Figure& figure, const TableColumn& column, std::string_view style) {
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
    if (!color_ || style.empty()) return put();
    out_.put(concat("\033[", style, 'm'));
    put();
    out_.put("\033[m");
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
  uint64_t total_ = 0;
  size_t repeats_ = 1;
  uint64_t shown_ = 0;
};

}  // namespace

std::unique_ptr<RowSink> make_table_printer(const Printing& printing, Write write) {
  return std::make_unique<TablePrinter>(printing, std::move(write));
}

}  // namespace tallyho::output
