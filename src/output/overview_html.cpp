// The overview as a page, with a card for each part.
#include <algorithm>

#include "base/fail.hpp"
#include "output/html_chart.hpp"
#include "output/html_page.hpp"
#include "output/html_table.hpp"
#include "output/overview_parts.hpp"

namespace tallyho::output {
namespace {

void put_chart(Writer& out, const Overview::Part& part) {
  HtmlChart chart("count", "");
  visit_rows(part, [&](const Row& row) { chart.add(row.keys[0], row.numbers[0]); });
  chart.put(out);
}

void put_card(Writer& out, const Overview::Part& part, size_t number) {
  constexpr size_t kLongKey = 64;
  const bool has_long_keys =
      std::ranges::any_of(part.rows, [](const Overview::Row& row) { return row.key.size() > kLongKey; });
  out.put(part.is_histogram || has_long_keys ? "<section class=wide>" : "<section>");
  put_element(out, "h2", part.title);
  put_element(out, "p", facts_of(part));
  if (part.is_histogram) {
    put_chart(out, part);
    out.put("<details><summary>as a table</summary>");
  }
  HtmlTable table(out, header_of(part), number, false);
  visit_rows(part, [&](const Row& row) { table.add(row); });
  table.finish();
  if (part.is_histogram) out.put("</details>");
  put_element(out, "code", part.command);
  out.put("</section>\n");
}

}  // namespace

void print_html_overview(const Overview& overview, Write write) {
  Writer out(std::move(write), 16 * kKiB);
  open_page(out, overview.sections.size() == 1 ? title_of(overview.sections[0]) : "overview");
  if (overview.sections.empty()) put_element(out, "h1", kNoRecords);
  size_t tables = 0;
  for (const Overview::Section& section : overview.sections) {
    put_element(out, "h1", title_of(section));
    put_element(out, "p", subtitle_of(section));
    out.put("\n<main>\n");
    for (const Overview::Part& part : section.parts) put_card(out, part, tables++);
    out.put("</main>\n");
  }
  // Whoever is sent the page does not see standard error.
  for (const std::string& note : overview.summary.notes) put_element(out, "p", note);
  close_page(out);
}

}  // namespace tallyho::output
