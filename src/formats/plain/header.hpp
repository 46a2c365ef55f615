// Reads the headers of a plain log's lines, by its grammar.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "batch/record_batch.hpp"
#include "formats/plain/grammar.hpp"
#include "memory/arena.hpp"

namespace tallyho::formats {

struct LineHeader {
  std::string_view time = kMissing;
  std::string_view level = kMissing;
  std::string_view host = kMissing;
  std::string_view program = kMissing;
  std::string_view pid = kMissing;
  std::string_view message = kMissing;
};

using HeaderPart = std::string_view LineHeader::*;

struct HeaderColumn {
  HeaderPart part;
  size_t column;
};

// Fills the columns. A line that has a header is `parsed`, and any other `bad`.
void read_headers(const Grammar& grammar, std::span<const HeaderColumn> columns, RecordBatch& batch,
                  Arena& scratch);

bool has_header(const Grammar& grammar, std::string_view padded_line);

// Of one padded line. A level that is no known word stays as it was logged.
std::optional<LineHeader> read_header(const Grammar& grammar, std::string_view line);

// The first tokens of a padded line, of which one at most is a time. `times` learns its shape.
std::vector<Token> first_tokens(std::string_view line, TimeShapes& times);

}  // namespace tallyho::formats
