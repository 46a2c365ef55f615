// Shows untrusted bytes as visible text, with whatever a terminal, Markdown or HTML would act on escaped.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "output/writer.hpp"

namespace tallyho::output {

using HexBuffer = std::array<char, 12>;
// `prefix`, then the number in hexadecimal. The result lives in `space`.
std::string_view spell_hex(std::string_view prefix, uint32_t number, size_t digits, HexBuffer& space);

enum class Medium { terminal, markdown, html };

// Widths are in a terminal's columns, of the text as it is shown.
size_t shown_width(std::string_view text, Medium medium = Medium::terminal);
// These return the width that they took.
size_t put_shown(Writer& out, std::string_view text, Medium medium = Medium::terminal);
// Leaves out the middle of a text that is wider than `width`.
size_t put_shortened(Writer& out, std::string_view text, size_t width);

}  // namespace tallyho::output
