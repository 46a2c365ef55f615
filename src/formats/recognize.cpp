#include "formats/recognize.hpp"

#include "base/fail.hpp"
#include "formats/access/log_syntax.hpp"
#include "formats/every_field.hpp"
#include "formats/guess.hpp"
#include "formats/json/element_path.hpp"
#include "formats/log_layout.hpp"
#include "formats/name_match.hpp"
#include "text/utf8.hpp"

namespace tallyho::formats {
namespace {

// Format::automatic if the input's first records must decide.
Format settled_format(const Request& request, std::string_view name) {
  if (!request.reading.log_format.empty()) return Format::access;
  if (request.reading.format != Format::automatic) return request.reading.format;
  if (const Format named = format_by_name(name); named != Format::automatic) return named;
  return request.needs_time || request.has_names() ? Format::automatic : Format::fields;
}

std::unique_ptr<Layout> layout_for(const Request& request, std::string_view name, const Head& head) {
  const FormatType& type = type_of(settled_format(request, name));
  for (const FormatType& other : format_types()) {
    if (other.document_layout == nullptr || (&other != &type && type.format() != Format::automatic)) continue;
    if (std::unique_ptr<Layout> layout = other.document_layout(other, request, head)) return layout;
  }
  return type.reads_head && !head.lines() ? nullptr : input_layout(type, request, head);
}

// Asks for each name of the message that the input may have. One that has none is read as `plain` says.
std::unique_ptr<Layout> with_message(std::unique_ptr<Layout> plain, Request request, std::string_view name,
                                     const Head& head) {
  Request listing = listing_request(request.reading);
  if (request.has_names()) listing.reading.format = plain->type->format();
  std::unique_ptr<Layout> listed;
  try {
    listed = layout_for(listing, name, head);
  } catch (const Error&) {
    return plain;  // Free text may look like a broken table.
  }
  if (!listed) return nullptr;

  const FormatType& type = *listed->type;
  const size_t asked = request.fields.size();
  for (const std::string_view message : type.message_names) {
    if (type.takes_any_name || find_name(message, listed->names)) {
      request.fields.push_back({.name = std::string(message)});
    }
  }
  if (request.fields.size() == asked) return plain;
  request.reading.format = type.format();
  return layout_for(request, name, head);
}

std::unique_ptr<Layout> whole_layout(const Request& request, std::string_view name, const Head& head) {
  std::unique_ptr<Layout> layout = layout_for(request, name, head);
  if (!layout || !request.needs_message) return layout;
  return with_message(std::move(layout), request, name, head);
}

std::unique_ptr<Layout> layout_with_optional_fields(const Request& request, std::string_view name,
                                                    const Head& head) {
  std::unique_ptr<Layout> listed =
      common_array(request.fields) ? envelope_layout(request.reading, name, head) : nullptr;
  if (!listed) listed = layout_for(listing_request(request.reading), name, head);
  const std::optional<std::string_view> sample = listed ? listed->sample_of(head) : std::nullopt;
  if (!sample) return nullptr;
  if (first_line_of(*sample).empty()) return whole_layout(request, name, head);
  std::unique_ptr<Layout> layout = whole_layout(fit_request(request, *listed), name, head);
  if (std::optional<std::string> note = note_on_other_fields(request, *listed); note && layout) {
    layout->notes.push_back(std::move(*note));
  }
  return layout;
}

}  // namespace

void check_request(const Request& request) {
  const Reading& reading = request.reading;
  const FormatType& type = type_of(reading.format);
  if (!reading.log_format.empty()) {
    if (reading.format != Format::automatic && reading.format != Format::access) {
      fail_usage("--log-format describes the format itself; leave out --format");
    }
    parse_log_format(reading.log_format);
  }
  if (reading.delimiter.empty()) return;
  if (text::first_character(reading.delimiter).size != reading.delimiter.size()) {
    fail_usage("-d: expected one character, such as ',' or tab, not ", quote(reading.delimiter));
  }
  if (reading.delimiter == "\n") fail_usage("-d cannot be a line break, which ends a record");
  if (!type.takes_delimiter) fail_usage("-d has no meaning with --format ", type.name);
}

std::unique_ptr<Layout> recognize(const Request& request, std::string_view name, std::string_view head,
                                  HeadEnd end) {
  try {
    const Head start{head, end};
    return std::ranges::any_of(request.fields, &FieldRef::optional)
               ? layout_with_optional_fields(request, name, start)
               : whole_layout(request, name, start);
  } catch (const Error& error) {
    throw Error(error.kind(), concat(name, ": ", error.what()));
  }
}

}  // namespace tallyho::formats
