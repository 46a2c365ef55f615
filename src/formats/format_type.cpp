#include "formats/format_type.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/access/access.hpp"
#include "formats/csv/csv.hpp"
#include "formats/fields.hpp"
#include "formats/guess.hpp"
#include "formats/json/document.hpp"
#include "formats/json/json.hpp"
#include "formats/logfmt/logfmt.hpp"
#include "formats/named/types.hpp"
#include "formats/plain/plain.hpp"
#include "formats/w3c/w3c.hpp"
#include "tallyho/formats.hpp"

namespace tallyho::formats {

std::span<const FormatType> format_types() {
  // Help lists them in this order, and of two that fit equally many lines the earlier is chosen.
  // clang-format off
  static constexpr auto kTypes = with_named_types({
      {.name = "auto", .saved_id = 0, .layout = guessed_layout},
      {.name = "fields", .saved_id = 1, .layout = fields_layout, .reads_head = false,
       .time_names = {}, .listing = Listing::numbers},
      {.name = "access", .saved_id = 2, .layout = access_layout,
       .fits_line = is_access_line, .strictness = 20, .time_names = kAccessTimeNames},
      {.name = "json", .saved_id = 3, .layout = json_layout, .document_layout = json_document_layout,
       .fits_line = looks_like_json, .strictness = 30, .takes_delimiter = false,
       .message_names = kJsonMessageNames, .takes_any_name = true},
      {.name = "logfmt", .saved_id = 4, .layout = logfmt_layout,
       .fits_line = is_logfmt_line, .strictness = 10, .takes_any_name = true, .may_be_coloured = true},
      {.name = "text", .saved_id = 8, .layout = plain_layout, .strictness = 15,
       .message_names = std::span(kMessageNames).first(1), .may_be_coloured = true},
      {.name = "csv", .saved_id = 5, .layout = table_layout,
       .extension = ".csv", .listing = Listing::columns},
      {.name = "tsv", .saved_id = 6, .layout = table_layout,
       .extension = ".tsv", .listing = Listing::columns},
      {.name = "w3c", .saved_id = 7, .layout = w3c_layout,
       .has_signature = has_w3c_header, .takes_delimiter = false},
      {.name = "zeek", .saved_id = 10, .layout = zeek_layout,
       .has_signature = has_zeek_header, .takes_delimiter = false},
  });
  // clang-format on
  return kTypes;
}

const FormatType& type_of(Format format) {
  const auto type = std::ranges::find(format_types(), format, &FormatType::format);
  if (type == format_types().end()) {
    fail_usage("there is no format with the value ", static_cast<int>(format));
  }
  return *type;
}

}  // namespace tallyho::formats

namespace tallyho {

std::vector<std::string_view> format_names() {
  std::vector<std::string_view> names;
  for (const formats::FormatType& type : formats::format_types()) names.push_back(type.name);
  return names;
}

Format parse_format(std::string_view name) {
  const auto type = std::ranges::find(formats::format_types(), name, &formats::FormatType::name);
  if (type == formats::format_types().end()) fail_usage("there is no format named ", quote(name));
  return type->format();
}

}  // namespace tallyho
