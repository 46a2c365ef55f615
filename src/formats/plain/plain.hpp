// The format `text`: plain logs of applications, and syslog.
#pragma once

#include <memory>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// The messages may be in another format, whose names are then fields too.
std::unique_ptr<Layout> plain_layout(const FormatType& type, const Request& request, const Head& head);

// The same, with the format of the messages given. Null unless more of them fit it than lines do.
std::unique_ptr<Layout> plain_layout_around(const FormatType& message_type, const Request& request,
                                            const Head& head);

// Whether the request names a field that only a plain log's header has.
bool asks_for_header(const Request& request);

}  // namespace tallyho::formats
