// Learns the kinds of an input's numbers from its head, which every thread and every range of it sees alike.
#pragma once

#include "formats/head.hpp"
#include "formats/layout.hpp"
#include "select/projection.hpp"

namespace tallyho::select {

// Whether the query reads numbers, so that learn_kinds() needs all the lines of the head.
bool needs_kinds(const Projection& projection);

// Sets `layout.style.numbers`. Only the records that the filters keep count, so the rest of the style must be
// settled.
void learn_kinds(const Projection& projection, std::string_view name, const formats::Head& head,
                 formats::Layout& layout, Budget& budget);

}  // namespace tallyho::select
