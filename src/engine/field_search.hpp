// Finds the fields of a query that takes them all, before it is compiled.
#pragma once

#include "formats/every_field.hpp"
#include "input/sources.hpp"
#include "tallyho/query.hpp"

namespace tallyho::engine {

// Whether the inputs must tell which fields `each` ranks.
inline bool needs_field_search(const Query& query) {
  return query.each && query.keys.empty() && !query.regex && !query.like;
}

// Those at the start of each file, and of the first pipe, which stays unread.
formats::FoundFields find_fields(input::Sources& sources, const Reading& reading, Budget& budget);

}  // namespace tallyho::engine
