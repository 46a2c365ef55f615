// One page for each result.
#include "base/fail.hpp"
#include "output/html_chart.hpp"
#include "output/html_page.hpp"
#include "output/html_table.hpp"
#include "output/printers.hpp"

namespace tallyho::output {
namespace {

// "count by ip, url"
std::string result_title(const Header& header) {
  std::string title;
  for (size_t i = 0; i < header.numbers.size(); ++i) {
    if (!header.compared || i == 1) title += concat(title.empty() ? "" : ", ", header.numbers[i]);
  }
  if (header.compared) title = "change in " + title;
  for (size_t i = 0; i < header.keys.size(); ++i) {
    title += concat(i == 0 ? " by " : ", ", key_title(header.keys[i]));
  }
  return title;
}

class HtmlPrinter final : public StreamPrinter {
 public:
  using StreamPrinter::StreamPrinter;

  void begin(const Header& header) override {
    open_page(out(), result_title(header));
    put_element(out(), "h1", result_title(header));
    out().put("\n<main><section class=\"wide result\">\n");
    // Over time, a measure says more than the count that comes with it.
    Header drawn = header;
    drawn.units.resize(header.numbers.size());
    chart_.reset();
    if (header.timed && header.keys.size() == 1 && !header.sorted_by) {
      drawn.sorted_by = header.numbers.size() > 1 ? 1 : 0;
      charted_ = drawn_column(drawn);
      chart_.emplace(header.numbers[charted_], drawn.units[charted_]);
    }
    table_.emplace(out(), drawn, 0, true);
  }

  void row(const Row& row) override {
    table_->add(row);
    if (chart_) chart_->add(row.keys[0], row.numbers[charted_]);
  }

  void end() override {
    table_->finish();
    if (chart_) chart_->put(out());
    put_element(out(), "p", table_->coverage().footer());
    out().put("\n</section></main>\n");
    close_page(out());
  }

 private:
  std::optional<HtmlTable> table_;
  std::optional<HtmlChart> chart_;
  size_t charted_ = 0;
};

}  // namespace

std::unique_ptr<RowSink> make_html_printer(Write write) {
  return std::make_unique<HtmlPrinter>(std::move(write));
}

}  // namespace tallyho::output
