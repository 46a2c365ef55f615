// For queries that take every field of their inputs, where the inputs may not all have the same.
#pragma once

#include <vector>

#include "formats/layout.hpp"

namespace tallyho::formats {

// Asks for no field, and so has a layout list all names.
inline Request listing_request(const Reading& reading) {
  return {.reading = reading, .needs_time = true, .most_names = SIZE_MAX};
}

// The layout for that request. Null if it needs more of the head.
std::unique_ptr<Layout> listing_layout(const Reading& reading, std::string_view name, const Head& head);

// Lists only the elements of a document such as {"total":2,"data":[...]}, which need not end within the head.
// Null for any other input.
std::unique_ptr<Layout> envelope_layout(const Reading& reading, std::string_view name, const Head& head);

// The fields that such a layout lists, as a query would write them. A column goes by its number where its
// name does not tell it from the others. Paths to the elements of arrays would multiply the records, so they
// are left out, unless a record is nothing but one array.
std::vector<Field> listed_fields(const Layout& listed);

// How much of an input's start search_fields() wants to see. It is more than the usual head where each record
// names its own fields.
size_t bytes_to_search(const Layout& listed);

struct FoundFields {
  std::vector<Field> fields;  // In the order that they were met.
  std::vector<std::string> notes;
};

// The listed fields, and then those of later records in `start`.
FoundFields search_fields(const Layout& listed, Reading reading, std::string_view name,
                          std::string_view start);

// The request for the input that `listed` describes: its format is settled, and the optional fields that it
// cannot have are missing in every record. Throws an Error if it has none of them.
Request fit_request(Request request, const Layout& listed);

// For the user, if the input has a field that the request does not ask for.
std::optional<std::string> note_on_other_fields(const Request& request, const Layout& listed);

}  // namespace tallyho::formats
