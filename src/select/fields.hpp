#pragma once

#include <cstddef>
#include <string_view>

#include "formats/layout.hpp"
#include "tallyho/query.hpp"

namespace tallyho::select {

// Without the double quotes around it, if it has them.
inline std::string_view unquoted(std::string_view text) {
  return text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2)
                                                                       : text;
}

// Throws a usage error.
formats::FieldRef parse_field(const Field& field);

// Where a batch holds a value.
struct Source {
  enum class Kind { record, field, capture, bucket };

  Kind kind = Kind::record;
  size_t index = 0;  // Among the request's fields, or the recipe's captures.

  bool operator==(const Source&) const = default;
};

}  // namespace tallyho::select
