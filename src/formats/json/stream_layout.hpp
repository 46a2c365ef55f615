// Cuts and splits JSON whose records are not lines.
#pragma once

#include <memory>

#include "formats/json/stream.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// With a `depth` of 1, the framing's records are the elements of the first array of the request's fields.
std::unique_ptr<Layout> json_stream_layout(const FormatType& type, const Request& request,
                                           JsonFraming framing, size_t depth);

}  // namespace tallyho::formats
