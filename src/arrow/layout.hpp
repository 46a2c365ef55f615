// A table as one more format, whose parsers take their fields from the columns of a Slice.
#pragma once

#include <memory>

#include "arrow/binding.hpp"
#include "arrow/stream.hpp"
#include "formats/layout.hpp"

namespace tallyho::arrow {

// It looks at the stream's first times, as recognition does at a file's. The stream must outlive it.
std::unique_ptr<formats::Layout> make_layout(const select::Projection& projection, const Binding& binding,
                                             Stream& stream, Budget& budget);

}  // namespace tallyho::arrow
