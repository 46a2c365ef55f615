// Learns how a table writes numbers and dates from its first rows, and notes what may be misread.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/csv/filter.hpp"
#include "formats/csv/head.hpp"

namespace tallyho::formats {

// What the first rows below a table's header tell about the wanted columns.
class TableBody {
 public:
  TableBody(const TableHead& table, const std::optional<HeadRow>& header, const RowFilter& filter,
            std::span<const WantedCell> wanted)
      : table_(&table), header_(header), filter_(&filter), wanted_(wanted) {}

  // The mark that the wanted columns' numbers show. If none shows it, '.' goes with commas and ',' with
  // semicolons. 0 if they disagree or the separator is another.
  char decimal_mark() const;

  // A note for each sign that the table may not be read as the user expects.
  std::vector<std::string> notes(const Request& request) const;

 private:
  // These pass over what is not data.
  std::optional<HeadRow> first_row() const { return data_from(first_line()); }
  std::optional<HeadRow> row_after(const HeadRow& row) const { return data_from(table_->row_after(row)); }
  std::optional<HeadRow> data_from(std::optional<HeadRow> row) const;

  std::optional<HeadRow> first_line() const {
    return header_ ? table_->row_after(*header_) : table_->first_row();
  }
  std::string_view value(const HeadRow& row, size_t place) const;

  template <class Hint>
  std::optional<Hint> agreed_hint(Hint (*hint_of)(std::string_view)) const;
  bool is_total(const HeadRow& row) const;
  bool holds_day_numbers(size_t place) const;
  bool is_indented(size_t place) const;
  const char* note_on_line(std::string_view row) const;
  std::vector<std::string> notes_on_rows(const Request& request) const;

  const TableHead* table_;
  std::optional<HeadRow> header_;
  const RowFilter* filter_;
  std::span<const WantedCell> wanted_;
};

}  // namespace tallyho::formats
