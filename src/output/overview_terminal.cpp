// The overview for a terminal. All parts of a section share their columns.
#include <algorithm>

#include "output/figures.hpp"
#include "output/overview_parts.hpp"
#include "output/styles.hpp"
#include "output/table_layout.hpp"

namespace tallyho::output {
namespace {

class TerminalPage {
 public:
  TerminalPage(const Printing& printing, Write write)
      : out_(std::move(write), 4 * kKiB), terminal_(printing.terminal) {}

  void print(const Overview& overview) {
    if (overview.sections.empty()) out_.put(concat(kNoRecords, '\n'));
    for (const Overview::Section& section : overview.sections) {
      if (&section != overview.sections.data()) out_.put("\n\n");
      put_heading(title_of(section), subtitle_of(section));
      fit_figures(section);
      for (const Overview::Part& part : section.parts) put_part(part);
    }
    out_.flush();
  }

 private:
  static constexpr size_t kGap = TableLayout::kGap;
  static constexpr size_t kBarWidth = 10;
  static constexpr size_t kHistogramWidth = 40;
  static constexpr size_t kNarrowest = 8;

  static std::string figure(const Header& header, const Row& row) {
    return figure_in(header.units[0], row.numbers[0]).whole;
  }

  void fit_figures(const Overview::Section& section) {
    figure_width_ = 0;
    for (const Overview::Part& part : section.parts) {
      const Header header = header_of(part);
      visit_rows(
          part, [&](const Row& row) { figure_width_ = std::max(figure_width_, figure(header, row).size()); });
    }
  }

  void put_part(const Overview::Part& part) {
    out_.put('\n');
    put_heading(part.title, facts_of(part));
    const Header header = header_of(part);
    BarScale scale;
    visit_rows(part, [&](const Row& row) { scale.include(static_cast<double>(row.count)); });
    visit_rows(part, [&](const Row& row) {
      const std::string_view key = row.keys[0];
      put_right("", figure(header, row), figure_width_);
      put_right(kFaint, share_text(std::min(row.count, header.total), header.total), kShareWidth);
      out_.put_spaces(kGap);
      if (part.is_histogram) {
        out_.put(key);
        if (row.count != 0) out_.put_spaces(kGap);
        put_bar(scale, row.count, std::min(kHistogramWidth, room(key.size())));
      } else {
        out_.put_spaces(kBarWidth + kGap - put_bar(scale, row.count, kBarWidth));
        put_key(key);
      }
      out_.put('\n');
    });
    styled(kFaint, [&] { out_.put(concat("  $ ", printable(part.command))); });
    out_.put('\n');
  }

  void put_heading(std::string_view title, std::string_view remark) {
    styled(kBold, [&] { put_shown(out_, title); });
    out_.put(": ");
    put_shown(out_, remark);
    out_.put('\n');
  }

  void put_right(std::string_view style, std::string_view text, size_t width) {
    out_.put_spaces(kGap + width - text.size());
    styled(style, [&] { out_.put(text); });
  }

  size_t put_bar(const BarScale& scale, uint64_t count, size_t width) {
    size_t taken = 0;
    if (count != 0) styled(kCyan, [&] { taken = scale.draw(out_, static_cast<double>(count), width); });
    return taken;
  }

  void put_key(std::string_view key) {
    if (label_of(key).empty()) {
      put_shortened(out_, key, room(kBarWidth));
    } else {
      styled(kFaint, [&] { out_.put(label_of(key)); });
    }
  }

  // For the last column, behind a third one of this width.
  size_t room(size_t third) const {
    const size_t taken = figure_width_ + kShareWidth + third + 4 * kGap;
    return terminal_ ? std::max(terminal_->columns, taken + kNarrowest) - taken : SIZE_MAX;
  }

  void styled(std::string_view style, const auto& put) {
    put_styled(out_, terminal_ && terminal_->color ? style : "", put);
  }

  Writer out_;
  std::optional<Terminal> terminal_;
  size_t figure_width_ = 0;
};

}  // namespace

void print_terminal_overview(const Overview& overview, const Printing& printing, Write write) {
  TerminalPage(printing, std::move(write)).print(overview);
}

}  // namespace tallyho::output
