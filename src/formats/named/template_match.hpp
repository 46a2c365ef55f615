// Finds the values of lines by a template.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "batch/record_batch.hpp"
#include "formats/named/line_template.hpp"

namespace tallyho::formats {

// Where a template has a value.
struct TemplatePlace {
  uint8_t step = 0;
  uint8_t more_steps = 0;  // The value runs on through this many more.
  char separator = 0;      // Between the pieces of the step's word, if it has pieces.
  uint8_t piece = 0;
};

// A column takes the first of its places that a line has, or a later one where that holds a dash.
struct TemplateColumn {
  size_t column = 0;
  std::vector<TemplatePlace> places;
};

bool fits_template(const LineTemplate& line_template, std::string_view padded);

// Fills the batch's columns from one padded text for each row, with kMissing for a text that does not fit.
// Returns in `verdicts` which did.
void match_template(const LineTemplate& line_template, std::span<const TemplateColumn> columns,
                    const Column& texts, RecordBatch& batch, std::span<Verdict> verdicts);

}  // namespace tallyho::formats
