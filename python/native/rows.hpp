#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bridge.hpp"
#include "tallyho/result.hpp"

namespace tallyho::python {

// Laid out as Arrow's large strings are.
struct TextColumn {
  std::string_view operator[](size_t row) const {
    return {bytes.data() + offsets[row], bytes.data() + offsets[row + 1]};
  }

  std::string bytes;
  std::vector<int64_t> offsets{0};
};

// A result, gathered without the GIL.
struct Rows final : RowSink {
  void begin(const Header& its_header) override;
  void row(const Row& row) override;

  size_t size() const { return counts.size(); }
  bool is_key(size_t column) const { return column >= header.numbers.size(); }
  bool holds_text(size_t column) const { return is_key(column) || header.units[column] == "time"; }
  const std::string& name(size_t column) const;
  // Whether a column of numbers counts something, rather than measures it.
  bool holds_counts(size_t column) const;

  Header header;
  std::vector<uint64_t> counts;
  std::vector<TextColumn> columns;  // The numbers, then the keys.
};

// A capsule of Arrow's PyCapsule interface, with a stream of one batch.
nb::capsule export_stream(std::shared_ptr<const Rows> rows, const std::vector<std::string>& names);

}  // namespace tallyho::python
