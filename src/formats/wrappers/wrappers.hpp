// The table of wrappers: what container runtimes and their tools put around each line of a log.
#pragma once

#include <memory>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// The layout of a log in a wrapper, with the payloads in the given format. Null if the head shows no wrapper.
std::unique_ptr<Layout> wrapped_layout(const FormatType& payload_type, const Request& request,
                                       const Head& head);

}  // namespace tallyho::formats
