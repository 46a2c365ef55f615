#include "output/html_chart.hpp"

#include <cmath>

#include "base/fail.hpp"
#include "output/figures.hpp"
#include "output/html_page.hpp"

namespace tallyho::output {

void HtmlChart::add(std::string_view time, std::string_view decimal) {
  constexpr size_t kMostColumns = 256;
  if (rows_ == 0) first_time_ = time;
  last_time_ = time;
  if (rows_ == kMostColumns * rows_in_a_column_) halve();
  const double value = approximate(decimal);
  if (rows_++ % rows_in_a_column_ == 0) {
    columns_.emplace_back();
  } else if (std::abs(value) <= std::abs(columns_.back().value)) {
    return;
  }
  columns_.back() = {value, std::string(time), std::string(decimal)};
}

void HtmlChart::halve() {
  for (size_t i = 0; 2 * i < columns_.size(); ++i) {
    columns_[i] = Column(std::ranges::max(columns_[2 * i], columns_[2 * i + 1], {},
                                          [](const Column& column) { return std::abs(column.value); }));
  }
  columns_.resize(columns_.size() / 2);
  rows_in_a_column_ *= 2;
}

std::string HtmlChart::value_text(const Column& column) const {
  const Figure figure = figure_in(unit_, column.decimal);
  return concat(figure.whole, figure.fraction);
}

void HtmlChart::put(Writer& out) const {
  constexpr double kHeight = 100;
  if (columns_.size() < 2) return;
  BarScale scale;
  for (const Column& column : columns_) scale.include(column.value);
  const Column& highest = *std::ranges::max_element(columns_, {}, &Column::value);
  out.put("<figure>");
  put_element(out, "p",
              concat("highest ", name_, ": ", value_text(highest), " at ", highest.time,
                     rows_in_a_column_ == 1
                         ? ""
                         : concat("; a column shows the largest of ", rows_in_a_column_, " rows")));
  out.put(concat("\n<svg role=img aria-label=\"chart over time\" preserveAspectRatio=none viewBox=\"0 0 ",
                 columns_.size(), " 100\">\n"));
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Column& column = columns_[i];
    if (column.value == 0) continue;
    const double height = std::max(std::abs(column.value) / scale.span() * kHeight, 1.0);
    const double zero = (1 + scale.lowest() / scale.span()) * kHeight;
    out.put(concat("<rect x=", i, ".08 width=.84 y=", css_number(column.value > 0 ? zero - height : zero),
                   " height=", css_number(height), '>'));
    put_element(out, "title", concat(column.time, ": ", value_text(column)));
    out.put("</rect>\n");
  }
  out.put("</svg>\n<figcaption>");
  put_element(out, "span", first_time_);
  put_element(out, "span", last_time_);
  out.put("</figcaption></figure>\n");
}

}  // namespace tallyho::output
