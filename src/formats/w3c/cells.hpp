// Finds which cells of a W3C or Zeek log's rows hold the fields that a query asks for.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/layout.hpp"
#include "formats/w3c/directives.hpp"

namespace tallyho::formats {

constexpr size_t kNoW3cCell = std::string_view::npos;

// Where a field is in a row.
struct W3cField {
  size_t cell = kNoW3cCell;
  size_t date = kNoW3cCell;  // The cell to put in front, where `cell` is the time of day.
};

// What one header says of the rows below it.
struct W3cCells {
  size_t count = 0;
  char separator = ' ';
  std::vector<W3cField> fields;         // One for each column of the batch.
  std::vector<Derivation> derivations;  // For those that are a part of their cell.

  // How Zeek writes a value that is empty, and one that is not set.
  std::string empty;
  std::string unset;
};

// Fails if the header has one of the names twice.
W3cCells locate_w3c_fields(const FormatType& type, const W3cDialect& dialect,
                           std::span<const FieldRef> fields, const W3cHeader& header);

// The access names that follow from the header's columns.
std::vector<std::string> derived_w3c_names(const W3cDialect& dialect, const W3cHeader& header);

}  // namespace tallyho::formats
