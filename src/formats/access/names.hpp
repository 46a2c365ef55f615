// How the access names (ip, url, route...) follow from the variables that a log line holds.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/access/parts.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

// A name that a format gives to one of its maker's fields, or to a part of it.
struct Alias {
  std::string_view name;
  std::string_view source;
  FieldPart part = FieldPart::whole;
};

// Where the values of a column come from: one of the log's variables, or a part of it.
struct Derivation {
  size_t column = 0;
  size_t variable = 0;
  std::vector<FieldPart> parts;  // Applied in order: the target of the request, then its path.

  // Turns the variable's values, which the column holds, into the field's.
  void apply(RecordBatch& batch, Arena& scratch) const;
};

// For column 0. Nothing if the variables do not yield the name.
std::optional<Derivation> derive_name(std::string_view name, std::span<const std::string> variables);

// One for each field that is not asked for by number. Fails if the variables do not yield it.
std::vector<Derivation> derive_fields(const FormatType& type, const Request& request,
                                      std::span<const std::string> variables);

// The access names that the variables yield, then the other variables.
std::vector<std::string> derivable_names(std::span<const std::string> variables);

}  // namespace tallyho::formats
