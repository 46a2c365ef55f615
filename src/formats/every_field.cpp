#include "formats/every_field.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/name_match.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {

std::vector<Field> listed_fields(const Layout& listed) {
  const size_t columns = listed.type->listing == Listing::columns ? SIZE_MAX : listed.header_names;
  std::vector<Field> fields;
  for (size_t place = 0; place < listed.names.size(); ++place) {
    const std::string& name = listed.names[place];
    if (place < columns && (name.empty() || std::ranges::count(listed.names, name) > 1)) {
      fields.push_back(concat(place + 1));
    } else if (!name.empty() && !(listed.style.holds_json && name.contains("[]"))) {
      fields.push_back(concat('"', name, '"'));
    }
  }
  return fields;
}

Request fit_request(Request request, const Layout& listed) {
  constexpr size_t kPastAnyRecord = size_t{1} << 31;
  request.reading.format = listed.type->format();
  const auto is_lacking = [&](const FieldRef& field) {
    return field.number == 0 && !listed.type->takes_any_name && !find_name(field.name, listed.names);
  };
  const auto is_present = [&](const FieldRef& field) { return field.optional && !is_lacking(field); };
  if (std::ranges::none_of(request.fields, is_present)) {
    fail("it has none of the fields of the other inputs");
  }
  size_t next = kPastAnyRecord;
  for (FieldRef& field : request.fields) {
    if (field.optional && is_lacking(field)) field = {.number = next++};
  }
  return request;
}

std::optional<std::string> note_on_other_fields(const Request& request, const Layout& listed) {
  for (const Field& field : listed_fields(listed)) {
    const std::string_view name = unquoted(field);
    const auto is_it = [&](const FieldRef& asked) { return same_name(asked.name, name); };
    if (name != field && std::ranges::none_of(request.fields, is_it)) {
      return concat("its field ", quote(name), " is left out, as the fields were settled without it");
    }
  }
  return std::nullopt;
}

}  // namespace tallyho::formats
