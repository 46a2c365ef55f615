#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "select/projection.hpp"

namespace tallyho::select {

template <class T>
size_t find_or_add(std::vector<T>& items, const T& item) {
  const auto index = static_cast<size_t>(std::ranges::find(items, item) - items.begin());
  if (index == items.size()) items.push_back(item);
  return index;
}

// Gives each field that a query names its column, and adds to the projection whatever will fill that: a field
// of the input, a capture of -e, a wildcard of --like or a step.
class ColumnResolver {
 public:
  // `message_field` is that of --message, or empty.
  ColumnResolver(Projection& projection, const Field& message_field)
      : projection_(projection), message_field_(message_field) {}

  ColumnRef resolve(const Field& written);
  ColumnRef resolve_time(const Field& written);
  ColumnRef default_time();
  // A field that some input has. Others may lack it, unless a filter or a measure needs it.
  ColumnRef optional(const Field& written);

  ColumnRef capture(size_t number);
  ColumnRef wildcard(size_t number);
  // The message, if the query says where it is.
  std::optional<ColumnRef> named_message();
  ColumnRef message();
  // A new one, for a step to fill.
  ColumnRef derived() { return {ColumnRef::Kind::derived, projection_.derived_columns++}; }

 private:
  ColumnRef numbered(std::vector<Projection::Capture>& used, size_t number);
  ColumnRef requested(const formats::FieldRef& field);
  std::optional<ColumnRef> named_capture(std::string_view name);

  Projection& projection_;
  const Field& message_field_;
};

}  // namespace tallyho::select
