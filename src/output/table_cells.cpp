#include "output/table_cells.hpp"

#include "base/fail.hpp"
#include "values/unit_table.hpp"

namespace tallyho::output {

void Coverage::add(const Row& row) {
  shown_ += row.count;
  // Some leaders of version 1 were saved without their total.
  total_ = std::max(total_, shown_);
}

std::string Coverage::footer() const {
  if (repeats_ > 1) return concat(with_commas(total_ / repeats_), " in each of ", repeats_, " fields");
  const uint64_t not_shown = total_ - shown_;
  return concat(with_commas(total_), " in all, ", with_commas(not_shown), " not shown",
                not_shown > 0 ? concat(" (", share_text(not_shown, total_), ')') : "");
}

size_t drawn_column(const Header& header) {
  const size_t column = header.sorted_by.value_or(0);
  return column < header.units.size() && header.units[column] == kTime ? 0 : column;  // A time has no length.
}

Figure figure_for(const Row& row, const TableColumn& column, const Coverage& coverage) {
  switch (column.kind) {
    case TableColumn::Kind::share: return {coverage.share_of(row)};
    case TableColumn::Kind::trend:
      return {trend_text(approximate(row.numbers[1]), approximate(row.numbers[2]))};
    default:
      return figure_in(column.unit, row.numbers[column.index], column.kind == TableColumn::Kind::change);
  }
}

}  // namespace tallyho::output
