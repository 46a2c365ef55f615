// Makes a row of each element of the arrays that a request's fields go through. A parser leaves the outermost
// of them, as written, in the columns of such fields.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "formats/json/finder.hpp"
#include "formats/json/query.hpp"

namespace tallyho::formats {

// The elements of a valid, padded array, as written. Any other value but null is its own only element.
class ArrayElements {
 public:
  void start(std::string_view array);
  std::optional<std::string_view> next();

 private:
  JsonTokens tokens_;
  JsonTokens::Cursor cursor_ = nullptr;  // At the token before the next element, unless null.
  std::optional<std::string_view> single_;
};

// For one thread.
class ElementRows {
 public:
  // Null if the layout's records are rows already.
  static std::unique_ptr<ElementRows> make(const Request& request, const Layout& layout);

  ElementRows(const Request& request, const Layout& layout);

  // Starts on the record that was parsed into this row of the columns.
  void start(std::span<const Column> columns, size_t row);
  // Moves to the record's next row, if it has one. Values that differ from the input's bytes go to `scratch`.
  bool next(Arena& scratch);
  // To be called when `scratch` has been cleared between two rows of a record.
  void forget_copies() { levels_read_ = 0; }

  // One for each of the request's fields.
  std::span<const std::string_view> values() const { return values_; }
  void put(std::span<Column> columns, size_t row) const {
    for (size_t field = 0; field < values_.size(); ++field) columns[field][row] = values_[field];
  }

 private:
  struct Level {
    Level(const Request& request, const Layout& layout, size_t depth);

    JsonQuery query;
    JsonFinder finder{query.paths};
    ArrayElements elements;
    std::vector<size_t> own_fields;  // Those that end in its elements.
  };

  bool advance(Arena& scratch);

  std::deque<Level> levels_;
  size_t deepest_;          // The field that goes through all the arrays.
  size_t level_ = 0;        // The one to advance next.
  size_t levels_read_ = 0;  // Those whose values are in `values_`.
  std::vector<std::string_view> values_;
};

}  // namespace tallyho::formats
