// Builds the layout of a log from its layers: any wrappers, any header, and the format within.
#pragma once

#include <memory>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// Where the lines stand.
enum class Place : uint8_t {
  input,          // They may be a table too.
  wrapper,        // They are `text` if nothing else.
  most_messages,  // Behind a header. Most must be in a format, or the layout is null.
  some_messages,  // The same, and one is enough.
};

// `type` is a log's format, or the automatic one. The head's lines are there, and have no colour codes.
std::unique_ptr<Layout> log_layout(const FormatType& type, const Request& request, const Head& head,
                                   Place place);

// The same for an input's own head, with all that the request needs around it. As FormatType::layout.
std::unique_ptr<Layout> input_layout(const FormatType& type, const Request& request, const Head& head);

}  // namespace tallyho::formats
