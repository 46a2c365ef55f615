// The records of an input's head, as its own parser sees them.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"
#include "memory/budget.hpp"

namespace tallyho::formats {

// Calls `visit` with the batch and the row of each whole record that parses, while it returns true. Where
// the fields go through an array, it does so for each element.
void visit_records(const Layout& layout, const Head& head, const Request& request, Budget& budget,
                   const std::function<bool(const RecordBatch&, size_t)>& visit);

// Calls `visit` with the index of a field and its value, for each of the fields and each record in turn.
// `listed` is the input's layout for a request without fields.
void visit_values(std::span<const FieldRef> fields, const Reading& reading, const Layout& listed,
                  std::string_view name, const Head& head, Budget& budget,
                  const std::function<void(size_t, std::string_view)>& visit);

// The same for each of the layout's columns, in one pass, since a table may have very many.
void visit_columns(const Layout& listed, const Head& head, Budget& budget,
                   const std::function<void(size_t, std::string_view)>& visit);

}  // namespace tallyho::formats
