#include "formats/w3c/cells.hpp"

#include <algorithm>

#include "formats/name_match.hpp"

namespace tallyho::formats {
namespace {

std::vector<size_t> cells_named(std::string_view name, const W3cHeader& header) {
  ColumnFinder finder(name);
  header.for_each_name([&](std::string_view column) { finder.offer(column); });
  return finder.places();
}

size_t cell_named(std::string_view name, const FieldRef& field, const W3cHeader& header) {
  const std::vector<size_t> cells = cells_named(name, header);
  if (cells.empty()) return kNoW3cCell;
  return field.takes_first ? cells[0] : only_place(cells, name, field.is_time());
}

W3cField locate_w3c_field(const FormatType& type, const FieldRef& field, const W3cHeader& header,
                          size_t count) {
  if (field.number != 0) return {field.number <= count ? field.number - 1 : kNoW3cCell};
  if (!field.is_time()) return {cell_named(field.name, field, header)};
  for (const std::string_view name : type.time_names) {
    if (const size_t cell = cell_named(name, field, header); cell != kNoW3cCell) {
      return {cell, name == "time" ? cell_named("date", field, header) : kNoW3cCell};
    }
  }
  return {};
}

// The names of the aliases whose columns the header has.
std::vector<std::string> w3c_variables(const W3cDialect& dialect, const W3cHeader& header) {
  std::vector<std::string> names;
  if (!dialect.mark.empty() && cells_named(dialect.mark, header).empty()) return names;
  for (const Alias& alias : dialect.aliases) {
    if (!cells_named(alias.source, header).empty()) names.emplace_back(alias.name);
  }
  return names;
}

// For the next field of `cells`, which is no column's name.
W3cField derive_w3c_field(const W3cDialect& dialect, const FieldRef& field, const W3cHeader& header,
                          W3cCells& cells) {
  const std::vector<std::string> variables = w3c_variables(dialect, header);
  std::optional<Derivation> derivation = derive_name(field.name, variables);
  if (!derivation) return {};
  const Alias& alias = *std::ranges::find(dialect.aliases, variables[derivation->variable], &Alias::name);
  derivation->column = cells.fields.size();
  derivation->parts.insert(derivation->parts.begin(), alias.part);
  cells.derivations.push_back(std::move(*derivation));
  return {cell_named(alias.source, field, header)};
}

}  // namespace

W3cCells locate_w3c_fields(const FormatType& type, const W3cDialect& dialect,
                           std::span<const FieldRef> fields, const W3cHeader& header) {
  W3cCells cells{.separator = header.separator()};
  header.for_each_name([&](std::string_view /*name*/) { ++cells.count; });
  for (const FieldRef& field : fields) {
    W3cField place = locate_w3c_field(type, field, header, cells.count);
    if (place.cell == kNoW3cCell && !field.name.empty()) {
      place = derive_w3c_field(dialect, field, header, cells);
    }
    cells.fields.push_back(place);
  }
  if (dialect.is_zeek) {
    cells.empty = header.setting(zeek_empty_field, "(empty)");
    cells.unset = header.setting(zeek_unset_field, "-");
  }
  return cells;
}

std::vector<std::string> derived_w3c_names(const W3cDialect& dialect, const W3cHeader& header) {
  return derivable_names(w3c_variables(dialect, header));
}

}  // namespace tallyho::formats
