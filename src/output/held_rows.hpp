#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "tallyho/result.hpp"

namespace tallyho::output {

// Copies of rows, within a fixed number of bytes. Each is its count, then each cell's length and text.
class HeldRows {
 public:
  explicit HeldRows(size_t capacity) : capacity_(capacity) {}

  // Returns false, and holds nothing more, if the row does not fit.
  bool hold(const Row& row) {
    size_t size = sizeof row.count;
    for_each_cell(row, [&](std::string_view cell) { size += sizeof(Length) + cell.size(); });
    if (bytes_.size() + size > capacity_) return false;
    bytes_.reserve(capacity_);
    append(row.count);
    for_each_cell(row, [&](std::string_view cell) {
      append(static_cast<Length>(cell.size()));
      bytes_ += cell;
    });
    numbers_ = row.numbers.size();
    cells_.resize(numbers_ + row.keys.size());
    return true;
  }

  // Hands each row to `visit`, and forgets them.
  void release(const auto& visit) {
    for (const char* at = bytes_.data(); at != bytes_.data() + bytes_.size();) {
      const auto count = load<uint64_t>(at);
      at += sizeof count;
      for (std::string_view& cell : cells_) {
        cell = {at + sizeof(Length), load<Length>(at)};
        at = cell.end();
      }
      visit(Row{count, std::span(cells_).first(numbers_), std::span(cells_).subspan(numbers_)});
    }
    bytes_.clear();
  }

 private:
  using Length = uint32_t;

  static void for_each_cell(const Row& row, const auto& visit) {
    for (const std::string_view cell : row.numbers) visit(cell);
    for (const std::string_view cell : row.keys) visit(cell);
  }

  void append(auto number) { bytes_.append(reinterpret_cast<const char*>(&number), sizeof number); }

  size_t capacity_;
  std::string bytes_;
  size_t numbers_ = 0;
  std::vector<std::string_view> cells_;
};

}  // namespace tallyho::output
