// Recognises JSON whose records are not lines: arrays of objects, and values that are spread over lines or
// joined without line ends.
//
// Where a request needs nothing but the elements of one array, those are read as the records, so that a
// document such as {"Records":[...]} may have any size. That changes no result.
#pragma once

#include <memory>
#include <optional>

#include "formats/head.hpp"
#include "formats/json/start.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// Null unless the head shows such JSON. The layout's names are the paths met in the head, in order.
std::unique_ptr<Layout> json_document_layout(const FormatType& type, const Request& request,
                                             const Head& head);

// If the padded text is JSON that ends within its first record: the start of that record, to list its fields.
std::optional<ClosedJson> start_of_long_json(std::string_view text);

// For a head that has only this record. If that may be a document, warns that line filters do not see
// elements.
void note_lone_record(std::string_view record, const Request& request, Layout& layout);

}  // namespace tallyho::formats
