// --stop: leaves out the keys that a list has.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "batch/columns.hpp"
#include "select/projection.hpp"

namespace tallyho::select {

// The list's lines, in the form that the projection gives its keys.
std::unique_ptr<const text::KeySet> compile_stop_list(std::string_view lines, const Projection& projection);

// One thread's.
class StopFilter {
 public:
  StopFilter(const Projection& projection, Budget& budget);

  // Copies the keys that are not listed, of a projection with one key field and no values. Returns how many.
  size_t keep(std::span<const std::string_view> keys, Column& kept) const;

  // Closes up the first `count` rows of the fields, and returns how many are left. Their values, which start
  // at row `first`, go to values().
  size_t keep(std::span<Column> fields, size_t count, const ValueColumns& values, size_t first);
  const ValueColumns& values() const { return values_; }

 private:
  bool is_listed(std::string_view field) const;

  const Projection& projection_;
  const text::KeySet& listed_;
  ValueColumns values_;
};

}  // namespace tallyho::select
