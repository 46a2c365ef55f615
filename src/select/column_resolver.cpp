#include "select/column_resolver.hpp"

#include "base/fail.hpp"
#include "formats/format_type.hpp"

namespace tallyho::select {

ColumnRef ColumnResolver::numbered(std::vector<Projection::Capture>& used, size_t number) {
  const auto known = std::ranges::find(used, number, &Projection::Capture::number);
  return known != used.end() ? known->column : used.emplace_back(number, derived()).column;
}

ColumnRef ColumnResolver::capture(size_t number) { return numbered(projection_.captures, number); }

ColumnRef ColumnResolver::wildcard(size_t number) {
  Projection::LikeFilter& like = *projection_.like;
  if (number > like.pattern.wildcards()) {
    fail_usage("there is no field ", number, ": with --like the fields are the wildcards, and ",
               quote(like.source), " has ", like.pattern.wildcards());
  }
  return numbered(like.wildcards, number);
}

ColumnRef ColumnResolver::requested(const formats::FieldRef& field) {
  return {ColumnRef::Kind::field, find_or_add(projection_.request.fields, field)};
}

ColumnRef ColumnResolver::optional(const Field& written) {
  formats::FieldRef field = parse_field(written);
  field.optional = !std::ranges::contains(projection_.request.fields, field);
  return requested(field);
}

std::optional<ColumnRef> ColumnResolver::named_capture(std::string_view name) {
  if (!projection_.regex) return std::nullopt;
  const std::vector<std::string>& names = projection_.regex->capture_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  if (std::ranges::count(names, name) > 1) {
    fail_usage("several captures are named ", quote(name), "; to share one, write (?|...|...)");
  }
  return capture(static_cast<size_t>(found - names.begin()));
}

ColumnRef ColumnResolver::resolve(const Field& written) {
  if (written == "@file") return projection_.file ? *projection_.file : projection_.file.emplace(derived());
  const formats::FieldRef field = parse_field(written);
  if (field.number == 0) {
    const std::optional<ColumnRef> column = named_capture(field.name);
    return column ? *column : requested(field);
  }
  if (projection_.like) return wildcard(field.number);
  if (!projection_.regex) return requested(field);
  const size_t count = projection_.regex->capture_names().size() - 1;
  if (field.number > count) {
    fail_usage("there is no field ", field.number, ": with -e the fields are the captures, and ",
               quote(projection_.regex->source()), " has ", count);
  }
  return capture(field.number);
}

ColumnRef ColumnResolver::resolve_time(const Field& written) {
  const size_t number =
      written == "@file" || projection_.regex || projection_.like ? 0 : parse_field(written).number;
  return number == 0 ? resolve(written) : requested({.number = number, .reads_on = true});
}

ColumnRef ColumnResolver::default_time() {
  for (const std::string_view name : formats::kTimeNames) {
    if (const std::optional<ColumnRef> column = named_capture(name)) return *column;
  }
  return requested({});
}

std::optional<ColumnRef> ColumnResolver::named_message() {
  if (!message_field_.empty()) return resolve(message_field_);
  for (const std::string_view name : formats::kMessageNames) {
    if (const std::optional<ColumnRef> column = named_capture(name)) return column;
  }
  return std::nullopt;
}

ColumnRef ColumnResolver::message() {
  if (!projection_.message) projection_.message = named_message();
  if (!projection_.message) {
    projection_.message = derived();
    projection_.request.needs_message = true;
  }
  return *projection_.message;
}

}  // namespace tallyho::select
