// The overview in the forms that are made of ordinary results.
#include "base/fail.hpp"
#include "output/glyphs.hpp"
#include "output/overview_parts.hpp"

namespace tallyho::output {
namespace {

void print_markdown_overview(const Overview& overview, const Printing& printing, const Write& write) {
  Writer out(write, 4 * kKiB);
  const auto put_paragraph = [&](std::string_view mark, std::string_view text) {
    out.put(mark);
    put_shown(out, text, Medium::markdown);
    out.put("\n\n");
  };
  const std::unique_ptr<RowSink> table =
      make_printer(printing, [&](std::string_view text) { out.put(text); });
  if (overview.sections.empty()) put_paragraph("", kNoRecords);
  for (const Overview::Section& section : overview.sections) {
    put_paragraph("# ", title_of(section));
    put_paragraph("", subtitle_of(section));
    for (const Overview::Part& part : section.parts) {
      put_paragraph("## ", part.title);
      put_paragraph("", facts_of(part));
      table->begin(header_of(part));
      visit_rows(part, [&](const Row& row) { table->row(row); });
      table->end();
      out.put(concat("\n    ", printable(part.command), "\n\n"));
    }
  }
  out.flush();
}

// One table of all that the page says.
void send_flat_overview(const Overview& overview, RowSink& sink) {
  sink.begin({.numbers = {"count", "bytes"}, .keys = {"section", "part", "item", "value"}});
  for (size_t index = 0; index < overview.sections.size(); ++index) {
    const Overview::Section& section = overview.sections[index];
    const std::string number = concat(index + 1);
    const auto send = [&](std::string_view part, std::string_view item, std::string_view value,
                          std::string_view count = "", std::string_view bytes = "") {
      sink.row({0, std::array{count, bytes}, std::array<std::string_view, 4>{number, part, item, value}});
    };
    for (const std::string& file : section.files) send("", "file", file);
    send("", "format", section.format);
    send("", "records", "", concat(section.records));
    for (const Overview::Part& part : section.parts) {
      for (const auto& [name, value] : part.facts) send(part.title, name, value);
      for (const Overview::Row& row : part.rows) send(part.title, "row", row.key, concat(row.count), row.sum);
      send(part.title, "command", part.command);
    }
  }
  sink.end();
}

}  // namespace
}  // namespace tallyho::output

void tallyho::print_overview(const Overview& overview, const Printing& printing, Write write) {
  switch (printing.form) {
    case Form::table: return output::print_terminal_overview(overview, printing, std::move(write));
    case Form::html: return output::print_html_overview(overview, std::move(write));
    case Form::markdown: return output::print_markdown_overview(overview, printing, write);
    default: return output::send_flat_overview(overview, *make_printer(printing, std::move(write)));
  }
}
