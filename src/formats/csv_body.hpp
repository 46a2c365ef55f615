#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/csv_head.hpp"

namespace tallyho::formats {

// What the first rows below a table's header tell about the wanted columns.
class TableBody {
 public:
  TableBody(const TableHead& table, const std::optional<HeadRow>& header, std::span<const WantedCell> wanted)
      : table_(&table), header_(header), wanted_(wanted) {}

  // The one that the numbers agree on. Where none tells, the one that goes with the separator. Otherwise 0.
  char decimal_mark() const;
  // The one that the dates agree on.
  DateOrder date_order() const;

  // A note for each sign that the table may not be read as the user expects.
  std::vector<std::string> doubts(const Request& request) const;

 private:
  std::optional<HeadRow> first_row() const {
    return header_ ? table_->row_after(*header_) : table_->first_row();
  }
  std::string_view value(const HeadRow& row, size_t place) const;

  template <class Sign>
  std::optional<Sign> agreed_sign(Sign (*sign_of)(std::string_view)) const;
  std::optional<HeadRow> row_wider_than(size_t width) const;
  bool holds_day_numbers(size_t place) const;
  bool is_indented(size_t place) const;

  const TableHead* table_;
  std::optional<HeadRow> header_;
  std::span<const WantedCell> wanted_;
};

}  // namespace tallyho::formats
