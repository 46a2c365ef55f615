#include "formats/csv_values.hpp"

#include "values/number.hpp"

namespace tallyho::formats {
namespace {

// Calls `visit` with each value below the header in one column of the head.
void for_each_value(const TableHead& table, size_t header_end, size_t place, const auto& visit) {
  table.for_each_row([&](const HeadRow& row) {
    if (row.end > header_end && place < row.cells) {
      visit(value_of_cell(written_cell(row.text, place, table.dialect()), table.dialect()));
    }
  });
}

// What the values in the wanted columns tell, where `Sign{}` tells nothing: that too if they disagree, and
// nothing if none tells.
template <class Sign>
std::optional<Sign> agreed_sign(const TableHead& table, size_t header_end, std::span<const WantedCell> wanted,
                                Sign (*sign_of)(std::string_view)) {
  std::optional<Sign> agreed;
  for (const WantedCell& cell : wanted) {
    for_each_value(table, header_end, cell.place, [&](std::string_view value) {
      if (const Sign sign = sign_of(value); sign != Sign{}) {
        agreed = agreed.value_or(sign) == sign ? sign : Sign{};
      }
    });
  }
  return agreed;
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
  const char separator = table.dialect().separator;
  const char usual = separator == ',' ? '.' : separator == ';' ? ',' : '\0';
  return agreed_sign(table, header_end, wanted, evident_decimal_mark).value_or(usual);
}

DateOrder date_order_of(const TableHead& table, size_t header_end, std::span<const WantedCell> wanted) {
  return agreed_sign(table, header_end, wanted, evident_date_order).value_or(DateOrder::unknown);
}

}  // namespace tallyho::formats
