// The common and combined logs of nginx and Apache.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/access/names.hpp"
#include "formats/head.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

inline constexpr std::array<std::string_view, 1> kAccessTimeNames{"time"};

// Whether the padded line has a time, a quoted request and a status.
bool is_access_line(std::string_view line);

// With --log-format, the layout that it describes.
std::unique_ptr<Layout> access_layout(const FormatType& type, const Request& request, const Head& head);

// For the formats that add fields behind those of the combined log. The tail of a line is its text from the
// status on. Here the status may also be "-" or "0", which a proxy logs where it sent none.

// What the combined log holds, as derive_fields() takes it.
std::vector<std::string> access_variables();

// kMissing if the padded line does not parse.
std::string_view access_tail(std::string_view line);

// Fills the verdicts, the columns of the fields, which derive from access_variables(), and `tails`.
void parse_access_fronts(RecordBatch& batch, std::span<const Derivation> fields, Column& tails,
                         Arena& scratch);

}  // namespace tallyho::formats
