#include "output/html_table.hpp"

#include "base/fail.hpp"
#include "output/html_page.hpp"

namespace tallyho::output {
namespace {

std::string_view class_of_change(const Row& row) {
  const double change = approximate(row.numbers[0]);
  return change > 0 ? " class=up" : change < 0 ? " class=down" : " class=faint";
}

}  // namespace

HtmlTable::HtmlTable(Writer& out, const Header& header, size_t number, bool has_titles)
    : out_(out),
      layout_(header, Medium::html),
      number_(number),
      drawn_(drawn_column(header)),
      has_groups_(header.grouped && header.keys.size() > 1),
      coverage_(header) {
  constexpr size_t kMostOnAPhone = 3;
  out_.put(concat("<div class=rows><table id=t", number_,
                  layout_.columns().size() > kMostOnAPhone ? " class=stacks" : "", ">\n"));
  if (!has_titles) return;
  out_.put("<thead><tr>");
  for (const TableColumn& column : layout_.columns()) {
    put_element(out_, "th", column.title, column.aligns_left() ? " class=k" : "");
  }
  out_.put("</tr></thead>\n");
}

void HtmlTable::add(const Row& row) {
  coverage_.add(row);
  const double value = approximate(row.numbers[drawn_]);
  scale_.include(value);
  bool starts_group = false;
  if (has_groups_) {
    const size_t group = std::hash<std::string_view>()(row.keys[0]);
    starts_group = std::exchange(group_, group).value_or(group) != group;
  }
  const std::string classes = concat(starts_group ? "first " : "", value < 0 ? "fell" : "");
  out_.put(
      concat("<tr style=\"--v:", css_number(value), classes.empty() ? "" : "\" class=\"", classes, "\">"));
  for (const TableColumn& column : layout_.columns()) put_cell(row, column);
  out_.put("</tr>\n");
}

void HtmlTable::put_cell(const Row& row, const TableColumn& column) {
  using enum TableColumn::Kind;
  if (column.kind != key) {
    const Figure figure = figure_for(row, column, coverage_);
    const std::string_view style = column.kind == number  ? ""
                                   : column.kind == share ? " class=faint"
                                                          : class_of_change(row);
    return put_element(out_, "td", concat(figure.whole, figure.fraction), style);
  }
  const std::string_view text = row.keys[column.index];
  const std::string_view label = label_of(text);
  out_.put("<td class=k>");
  put_element(out_, "span", label.empty() ? text : label, label.empty() ? "" : " class=faint");
  out_.put("</td>");
}

void HtmlTable::finish() {
  out_.put(concat("</table></div>\n<style>#t", number_, "{--low:", css_number(scale_.lowest()),
                  ";--span:", css_number(scale_.span()), "}</style>\n"));
}

}  // namespace tallyho::output
