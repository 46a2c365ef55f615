// Lines that belong to the record above them, such as those of a stack trace.
//
// A parser ignores them, which is all that a query of names needs. Two other kinds of query need more:
//
//   - With a filter on lines, a record is all of its lines, so that a pattern can match any of them.
//   - Without names, each line counts, at the time of its record.
#pragma once

#include <memory>

#include "formats/layout.hpp"

namespace tallyho::formats {

std::unique_ptr<Layout> with_continuations(std::unique_ptr<Layout> layout, const Request& request);

}  // namespace tallyho::formats
