#pragma once

#include <memory>
#include <string>

#include "arrow/array.hpp"
#include "input/chunk.hpp"

namespace tallyho::arrow {

// Some rows of a batch, which go through the pipeline as a chunk's context. The chunk's text has a line for
// each, by which a problem finds its row. The lines are empty unless the query reads them.
struct Slice {
  static Slice from(const input::Context& context) { return load<Slice>(context->data()); }
  input::Context to_context() const {
    return std::make_shared<const std::string>(reinterpret_cast<const char*>(this), sizeof(Slice));
  }

  // Where in the text a row's line starts. Behind the last row, that is its end.
  const char* line_of(int64_t row) const {
    return text + (line_starts == nullptr ? row - rows.begin : line_starts[row - rows.begin]);
  }

  const ArrowArray* batch = nullptr;
  Range rows;
  const char* text = nullptr;
  const int64_t* line_starts = nullptr;  // Null for empty lines.
};

}  // namespace tallyho::arrow
