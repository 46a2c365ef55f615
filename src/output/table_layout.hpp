// Which columns a table has, and how wide they are.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/glyphs.hpp"
#include "tallyho/result.hpp"

namespace tallyho::output {

struct TableColumn {
  enum class Kind { number, change, share, trend, bar, key };

  Kind kind = Kind::number;
  std::string title;
  size_t index = 0;  // Of the number or the key in a row.
  std::string unit;  // Of the number.

  size_t whole = 0;     // The widest cell seen; of a number, the widest part before its point...
  size_t fraction = 0;  // ...and from it on.
  size_t width = 0;     // What fit() allows.

  bool aligns_left() const { return kind == Kind::bar || kind == Kind::key; }
};

// A bare number would read as a row, so it becomes "field 7".
std::string key_title(const std::string& name);

// What stands for a key that would not be seen; empty for any other.
std::string_view label_of(std::string_view key);

class TableLayout {
 public:
  static constexpr size_t kGap = 2;

  TableLayout(const Header& header, Medium medium);

  // Makes room for a row. Returns whether fit() must be called again.
  bool widen(const Row& row);
  // Divides a terminal's width among the columns. Without a terminal, no key is shortened.
  void fit(std::optional<size_t> columns);

  const std::vector<TableColumn>& columns() const { return columns_; }

 private:
  size_t bar_width(size_t free, size_t wanted_by_keys) const;
  void shrink_keys(size_t excess);

  Medium medium_;
  bool histogram_;
  std::vector<TableColumn> columns_;
};

}  // namespace tallyho::output
