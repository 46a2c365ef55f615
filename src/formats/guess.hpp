// Finds the format of an input from its name or its first records, where the user gave none.
#pragma once

#include <memory>
#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"
#include "formats/log_layout.hpp"

namespace tallyho::formats {

// By its extension, after any of a compressed file. Format::automatic if no format has that.
Format format_by_name(std::string_view file_name);

// The layout of the format that the head fits best. Fails if none fits and a name is asked for.
std::unique_ptr<Layout> guessed_layout(const FormatType& type, const Request& request, const Head& head);

// The same for the lines within a wrapper or behind a header, which are no table.
std::unique_ptr<Layout> guessed_payload_layout(const Request& request, const Head& head, Place place);

}  // namespace tallyho::formats
