// The frame of a page that stands alone: its policy forbids every script and every request.
#pragma once

#include <string_view>

#include "output/writer.hpp"

namespace tallyho::output {

// Up to the start of the content.
void open_page(Writer& out, std::string_view title);
void close_page(Writer& out);

// An element of any text. `attributes` are markup, with a space before each.
void put_element(Writer& out, std::string_view tag, std::string_view text, std::string_view attributes = "");

// For a style or an attribute.
std::string css_number(double number);

}  // namespace tallyho::output
