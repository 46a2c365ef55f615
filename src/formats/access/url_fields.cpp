#include "formats/access/url_fields.hpp"

#include <algorithm>
#include <string>

namespace tallyho::formats {
namespace {

constexpr auto kUrlPartNames = std::to_array<std::string_view>({"path", "query", "route"});

}  // namespace

bool is_url_field(std::string_view name, std::string_view text) {
  return std::ranges::contains(kUrlNames, name) && may_be_url(text);
}

void add_url_names(NameList& names) {
  for (const std::string_view name : kUrlPartNames) names.add(name);
}

UrlFields::UrlFields(const Request& request) {
  const std::array<std::string, 1> variables{"url"};
  for (size_t column = 0; column < request.fields.size(); ++column) {
    const std::string& name = request.fields[column].name;
    if (!std::ranges::contains(kUrlPartNames, name)) continue;
    Derivation& field = fields_.emplace_back(*derive_name(name, variables));
    field.column = column;
    field.parts.insert(field.parts.begin(), FieldPart::url);
  }
}

void UrlFields::complete(RecordBatch& batch, const RowUrls& found, Arena& scratch) const {
  for (const Derivation& field : fields_) {
    Column values = found.urls;
    for (const FieldPart part : field.parts) take_part(part, {values.data(), found.size}, scratch);
    for (size_t i = 0; i < found.size; ++i) {
      std::string_view& value = batch.columns[field.column][found.rows[i]];
      if (is_missing(value)) value = values[i];
    }
  }
}

}  // namespace tallyho::formats
