// What the tables for people say, in a terminal or on a page.
#pragma once

#include <string>

#include "output/figures.hpp"
#include "output/table_layout.hpp"

namespace tallyho::output {

// Sets the rows so far against the total of all keys.
class Coverage {
 public:
  Coverage() = default;
  explicit Coverage(const Header& header) : total_(header.total), repeats_(header.repeats) {}

  void add(const Row& row);
  std::string share_of(const Row& row) const { return share_text(row.count, total_ / repeats_); }
  std::string footer() const;

 private:
  uint64_t total_ = 0;
  size_t repeats_ = 1;
  uint64_t shown_ = 0;
};

// The number that bars show.
size_t drawn_column(const Header& header);

// Of any column but a key or a bar.
Figure figure_for(const Row& row, const TableColumn& column, const Coverage& coverage);

}  // namespace tallyho::output
