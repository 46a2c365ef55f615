#include "formats/every_field.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/json/document.hpp"
#include "formats/json/element_path.hpp"
#include "formats/name_match.hpp"
#include "formats/recognize.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

// The smallest budget can hold this much of a pipe, and the answer must not depend on the budget.
constexpr size_t kSearchedBytes = 128 * kKiB;

// Whether the names are those of {"Records":[...]}.
bool is_envelope(std::span<const std::string> names) {
  return names.size() > 1 && std::ranges::all_of(names.subspan(1), [&](const std::string& name) {
           return name.starts_with(names[0] + "[].");
         });
}

// The name of the array of objects that has the most fields, and then those fields. Empty if there is none.
std::vector<std::string> names_of_widest_array(std::span<const std::string> names) {
  std::vector<std::string> widest;
  for (const std::string& array : names) {
    if (element_depth(array) != 0) continue;
    std::vector<std::string> within{array};
    std::ranges::copy_if(names, std::back_inserter(within),
                         [&](const std::string& name) { return name.starts_with(array + "[]."); });
    if (within.size() > std::max<size_t>(widest.size(), 1)) widest = std::move(within);
  }
  return widest;
}

}  // namespace

std::unique_ptr<Layout> envelope_layout(const Reading& reading, std::string_view name, const Head& head) {
  constexpr ptrdiff_t kMostMembers = 5;
  const std::string_view text = head.text.substr(0, kHeadSize);
  if ((!head.whole() && head.text.size() <= kHeadSize) || !starts_with_tokens(text, "{\"")) return nullptr;
  const JsonStart start(text, false, 2);
  if (start.values.size() + (start.unfinished.empty() ? 0 : 1) != 1) return nullptr;
  const std::optional<ClosedJson> closed = start_of_long_json(text);
  Request request = listing_request(reading);
  const std::unique_ptr<Layout> first =
      recognize(request, name, closed ? closed->text() : text, HeadEnd::end);
  std::vector<std::string> names = names_of_widest_array(first->names);
  if (names.empty() || (!closed && std::ranges::count(first->names, 0, element_depth) > kMostMembers)) {
    return nullptr;
  }
  request.fields = {{.name = names[1]}};
  request.needs_records = false;
  std::unique_ptr<Layout> layout = recognize(request, name, head.text, head.end);
  if (layout) layout->names = std::move(names);
  return layout;
}

std::unique_ptr<Layout> listing_layout(const Reading& reading, std::string_view name, const Head& head) {
  std::unique_ptr<Layout> listed = envelope_layout(reading, name, head);
  if (!listed) listed = recognize(listing_request(reading), name, head.text, head.end);
  return listed && listed->sample_of(head) ? std::move(listed) : nullptr;
}

std::vector<Field> listed_fields(const Layout& listed) {
  const size_t columns = listed.type->listing == Listing::columns ? SIZE_MAX : listed.header_names;
  const size_t depth = listed.style.holds_json && is_envelope(listed.names) ? 1 : 0;
  std::vector<Field> fields;
  for (size_t place = 0; place < listed.names.size(); ++place) {
    const std::string& name = listed.names[place];
    if (place < columns && (name.empty() || std::ranges::count(listed.names, name) > 1)) {
      fields.push_back(concat(place + 1));
    } else if (!name.empty() && (!listed.style.holds_json || element_depth(name) == depth)) {
      fields.push_back(concat('"', name, '"'));
    }
  }
  return fields;
}

size_t bytes_to_search(const Layout& listed) {
  return listed.type->takes_any_name && listed.has_lines ? kSearchedBytes + 1 : 0;
}

FoundFields search_fields(const Layout& listed, Reading reading, std::string_view name,
                          std::string_view start) {
  FoundFields found{listed_fields(listed)};
  const size_t known = found.fields.size();
  const bool goes_on = start.size() > kSearchedBytes;
  reading.format = listed.type->format();
  std::string_view rest = start.substr(0, bytes_to_search(listed));
  if (goes_on) rest = rest.substr(0, rest.rfind('\n') + 1);
  for (bool is_first = true; !rest.empty(); is_first = false) {
    const std::string_view lines = *Head{rest}.lines();
    rest.remove_prefix(lines.size());
    if (is_first) continue;
    for (Field& field : listed_fields(*listing_layout(reading, name, {lines}))) {
      if (!std::ranges::contains(found.fields, field)) found.fields.push_back(std::move(field));
    }
  }
  if (goes_on && found.fields.size() != known) {
    found.notes.push_back(concat(name, ": its records differ in their fields, and any that the first ",
                                 kSearchedBytes / kKiB, "K lack are left out; -k names others"));
  }
  return found;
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
