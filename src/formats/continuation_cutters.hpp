// Finds where records start, in a log in which they may have several lines.
#pragma once

#include <memory>
#include <string_view>

#include "formats/layout.hpp"

namespace tallyho::formats {

// Whether the padded line is the first of a record.
bool starts_record(const Layout& layout, std::string_view line);

// The last such line among padded whole lines. Empty if there is none.
std::string_view last_record_start(const Layout& layout, std::string_view lines);

// Cuts only before the first line of a record, at a place where `base` may cut too.
std::unique_ptr<input::Cutter> record_cutter(std::unique_ptr<input::Cutter> base, const Layout& layout);

// Cuts where `base` does. Its context is the start of the record that may go on behind the cut.
std::unique_ptr<input::Cutter> carrying_cutter(std::unique_ptr<input::Cutter> base, const Layout& layout);

// The padded line that such a context holds.
std::string_view carried_line(const input::Context& context);

}  // namespace tallyho::formats
