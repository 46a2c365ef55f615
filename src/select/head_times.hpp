// Learns from an input's head where its times are, and how they are spelt.
#pragma once

#include <memory>
#include <string_view>

#include "formats/head.hpp"
#include "formats/layout.hpp"
#include "select/projection.hpp"

namespace tallyho::select {

// As formats::recognize(), for a query that has a time. It finds that under other names too, or in two
// fields, and sets `style.times`.
std::unique_ptr<formats::Layout> recognize_with_time(const Projection& projection, std::string_view name,
                                                     const formats::Head& head, Budget& budget);

// Sets the `times` of each of `layout.style.numbers` that may be a time.
void learn_measured_times(const Projection& projection, const formats::Head& head, formats::Layout& layout,
                          Budget& budget);

}  // namespace tallyho::select
