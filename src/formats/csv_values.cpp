#include "formats/csv_values.hpp"

#include "values/number.hpp"

namespace tallyho::formats {
namespace {

// Calls `visit` with each value below the header in one column of the head.
void for_each_value(const TableHead& table, size_t header_end, size_t place, const auto& visit) {
  table.for_each_row([&](const HeadRow& row) {
    size_t next = 0;
    for_each_cell(row.text, table.dialect(), [&](std::string_view cell) {
      if (next++ == place && row.end > header_end) visit(value_of_cell(cell, table.dialect()));
    });
  });
}

}  // namespace

bool holds_day_numbers(const TableHead& table, size_t header_end, size_t place) {
  constexpr Decimal kYear1990 = 32'874 * kDecimalOne;
  constexpr Decimal kYear2050 = 54'789 * kDecimalOne;
  size_t days = 0;
  size_t others = 0;
  for_each_value(table, header_end, place, [&](std::string_view value) {
    const Decimal number = read_spelt_number(value, '.').value;
    if (!value.empty()) ++(number >= kYear1990 && number < kYear2050 ? days : others);
  });
  return days != 0 && others == 0;
}

char decimal_mark_of(const TableHead& table, size_t header_end, std::span<const WantedCell> wanted) {
  bool points = false;
  bool commas = false;
  for (const WantedCell& cell : wanted) {
    for_each_value(table, header_end, cell.place, [&](std::string_view value) {
      const char mark = evident_decimal_mark(value);
      points = points || mark == '.';
      commas = commas || mark == ',';
    });
  }
  if (points || commas) return points == commas ? '\0' : points ? '.' : ',';
  const char separator = table.dialect().separator;
  return separator == ',' ? '.' : separator == ';' ? ',' : '\0';
}

}  // namespace tallyho::formats
