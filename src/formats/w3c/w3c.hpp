// The W3C extended log format of IIS, CloudFront and Exchange, whose #Fields lines name the columns that
// follow; and Zeek's logs, whose #fields lines do.
#pragma once

#include <memory>
#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// Whether one of the lines is a #Fields line.
bool has_w3c_header(std::string_view lines);
// Whether one of them is Zeek's #separator line, or its #fields line with tabs.
bool has_zeek_header(std::string_view lines);

// The layout's names are the columns of the head's first header, then the new names of later ones, and those
// that follow from them.
std::unique_ptr<Layout> w3c_layout(const FormatType& type, const Request& request, const Head& head);
std::unique_ptr<Layout> zeek_layout(const FormatType& type, const Request& request, const Head& head);

}  // namespace tallyho::formats
