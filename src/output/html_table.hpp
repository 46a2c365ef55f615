#pragma once

#include <optional>

#include "output/table_cells.hpp"

namespace tallyho::output {

// Streams a result as a table, with a bar behind each row's last key. It holds no row back: the browser
// scales the bars by a rule that follows the table.
class HtmlTable {
 public:
  // Each table of a page has another `number`.
  HtmlTable(Writer& out, const Header& header, size_t number, bool has_titles);

  void add(const Row& row);
  void finish();

  const Coverage& coverage() const { return coverage_; }

 private:
  void put_cell(const Row& row, const TableColumn& column);

  Writer& out_;
  TableLayout layout_;
  size_t number_;
  size_t drawn_;
  bool has_groups_;
  Coverage coverage_;
  BarScale scale_;
  std::optional<size_t> group_;  // A hash of the latest.
};

}  // namespace tallyho::output
