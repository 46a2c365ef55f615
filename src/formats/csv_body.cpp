#include "formats/csv_body.hpp"

#include "base/fail.hpp"
#include "values/number.hpp"

namespace tallyho::formats {

// Good enough for numbers and dates, which have no quotes within.
std::string_view TableBody::value(const HeadRow& row, size_t place) const {
  const std::string_view cell = written_cell(row.text, place, table_->dialect());
  return table_->dialect().quoting && cell.starts_with('"') ? cell.substr(1, cell.rfind('"') - 1) : cell;
}

// `Sign{}` tells nothing, and is the answer where values disagree. There is none where no value tells.
template <class Sign>
std::optional<Sign> TableBody::agreed_sign(Sign (*sign_of)(std::string_view)) const {
  std::optional<Sign> agreed;
  for (auto row = first_row(); row; row = table_->row_after(*row)) {
    for (const WantedCell& cell : wanted_) {
      const Sign sign = sign_of(value(*row, cell.place));
      if (sign == Sign{}) continue;
      if (agreed && agreed != sign) return Sign{};
      agreed = sign;
    }
  }
  return agreed;
}

char TableBody::decimal_mark() const {
  const char separator = table_->dialect().separator;
  return agreed_sign(evident_decimal_mark).value_or(separator == ',' ? '.' : separator == ';' ? ',' : '\0');
}

DateOrder TableBody::date_order() const {
  return agreed_sign(evident_date_order).value_or(DateOrder::unknown);
}

// An unquoted separator in a value shifts the cells after it.
std::optional<HeadRow> TableBody::row_wider_than(size_t width) const {
  for (auto row = first_row(); row; row = table_->row_after(*row)) {
    if (table_->cells(*row) > width && table_->filled_cells(*row) > width) return row;
  }
  return std::nullopt;
}

// A spreadsheet saves a date that has lost its format as a number of days, which passes for a Unix time.
bool TableBody::holds_day_numbers(size_t place) const {
  constexpr Decimal kYear1990 = 32'874 * kDecimalOne;
  constexpr Decimal kYear2050 = 54'789 * kDecimalOne;
  bool any = false;
  for (auto row = first_row(); row; row = table_->row_after(*row)) {
    const Number number = read_spelt_number(value(*row, place), '.');
    if (number.status == Number::Status::missing) continue;
    if (number.value < kYear1990 || number.value >= kYear2050) return false;
    any = true;
  }
  return any;
}

// In "a, b" the space belongs to the second cell, so a filter for b finds nothing. Numbers may have spaces.
bool TableBody::is_indented(size_t place) const {
  bool any_text = false;
  for (auto row = first_row(); row; row = table_->row_after(*row)) {
    const std::string_view cell = written_cell(row->text, place, table_->dialect());
    if (!cell.empty() && cell[0] != ' ') return false;
    any_text = any_text || read_spelt_number(cell, '.').status == Number::Status::not_a_number;
  }
  return any_text;
}

std::vector<std::string> TableBody::doubts(const Request& request) const {
  std::vector<std::string> notes;
  if (header_ && request.has_names()) {
    const size_t width = table_->cells(*header_);
    if (const std::optional<HeadRow> row = row_wider_than(width)) {
      notes.push_back(concat("line ", table_->line_of(*row), " has ", table_->cells(*row),
                             " cells, but the header has ", width));
    }
  }
  for (const auto& [place, column] : wanted_) {
    if (request.needs_time && holds_day_numbers(place)) {
      notes.push_back(concat("if column ", place + 1,
                             " holds a spreadsheet's day numbers, format it as dates; ",
                             "as times, numbers are seconds since 1970"));
    }
    if (!request.fields[column].is_time() && is_indented(place)) {
      notes.push_back(concat("the cells of column ", place + 1,
                             " start with a space, which is part of their ",
                             "values; --replace '^ +' '' drops it from keys"));
    }
  }
  return notes;
}

}  // namespace tallyho::formats
