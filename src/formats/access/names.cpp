#include "formats/access/names.hpp"

#include <algorithm>
#include <optional>

#include "base/fail.hpp"
#include "formats/name_match.hpp"
#include "formats/suggest.hpp"

namespace tallyho::formats {
namespace {

struct NameRule {
  std::string_view name;
  std::string_view source;
  FieldPart part = FieldPart::whole;
  bool synonym = false;  // If the log lacks `source`, a query for that gets `name`.
};

// A name is a part of its source. Of its rules, the first whose source the log has or can derive is used.
constexpr auto kNameRules = std::to_array<NameRule>({
    {"ip", "remote_addr", FieldPart::address, true},
    {"ip", "http_x_forwarded_for", FieldPart::address},
    {"ip", "proxy_add_x_forwarded_for", FieldPart::address},
    {"ip", "http_x_real_ip", FieldPart::address},
    {"ip", "http_forwarded", FieldPart::address},
    {"ip", "http_cf_connecting_ip", FieldPart::address},
    {"ip", "proxy_protocol_addr", FieldPart::address},
    {"ip", "realip_remote_addr", FieldPart::address},
    {"user", "remote_user", FieldPart::whole, true},
    {"time", "time_local", FieldPart::whole, true},
    {"time", "time_iso8601", FieldPart::whole, true},
    {"time", "msec"},
    {"request", "request"},
    {"method", "request_method", FieldPart::whole, true},
    {"method", "request", FieldPart::method},
    {"url", "request_uri", FieldPart::whole, true},
    {"url", "request", FieldPart::target},
    {"path", "url", FieldPart::path},
    {"path", "uri", FieldPart::whole, true},
    {"path", "document_uri", FieldPart::whole, true},
    {"query", "args", FieldPart::whole, true},
    {"query", "query_string", FieldPart::whole, true},
    {"query", "url", FieldPart::query},
    {"query", "%q", FieldPart::query},
    {"route", "path", FieldPart::route},
    {"protocol", "server_protocol", FieldPart::whole, true},
    {"protocol", "request", FieldPart::protocol},
    {"status", "status"},
    {"bytes", "body_bytes_sent", FieldPart::whole, true},
    {"bytes", "bytes_sent", FieldPart::whole, true},
    {"referer", "http_referer", FieldPart::whole, true},
    {"agent", "http_user_agent", FieldPart::whole, true},
    {"vhost", "host", FieldPart::whole, true},
    {"vhost", "server_name", FieldPart::whole, true},
    {"vhost", "http_host", FieldPart::whole, true},
});

std::optional<Derivation> derive_as_written(std::string_view name, std::span<const std::string> variables) {
  if (name.starts_with('$')) name.remove_prefix(1);
  if (std::optional<Derivation> derivation = derive_name(name, variables)) return derivation;
  for (const NameRule& rule : kNameRules) {
    if (rule.synonym && same_name(rule.source, name)) return derive_name(rule.name, variables);
  }
  return std::nullopt;
}

std::optional<Derivation> derive_time(const FormatType& type, std::span<const std::string> variables) {
  for (const std::string_view name : type.time_names) {
    if (std::optional<Derivation> derivation = derive_name(name, variables)) return derivation;
  }
  return std::nullopt;
}

}  // namespace

void Derivation::apply(RecordBatch& batch, Arena& scratch) const {
  for (const FieldPart part : parts) take_part(part, {batch.columns[column].data(), batch.size}, scratch);
}

std::optional<Derivation> derive_name(std::string_view name, std::span<const std::string> variables) {
  if (const std::optional<size_t> found = find_name(name, variables)) {
    // Apache's directives differ by case: %l is not %L.
    if (name.size() != 2 || name[0] != '%' || variables[*found] == name) {
      return Derivation{.variable = *found};
    }
  }
  for (const NameRule& rule : kNameRules) {
    if (!same_name(rule.name, name) || rule.source == rule.name) continue;
    if (std::optional<Derivation> derivation = derive_name(rule.source, variables)) {
      if (rule.part != FieldPart::whole) derivation->parts.push_back(rule.part);
      return derivation;
    }
  }
  return std::nullopt;
}

std::vector<Derivation> derive_fields(const FormatType& type, const Request& request,
                                      std::span<const std::string> variables) {
  std::vector<Derivation> derivations;
  for (size_t column = 0; column < request.fields.size(); ++column) {
    const FieldRef& field = request.fields[column];
    if (field.number != 0) continue;
    std::optional<Derivation> derivation =
        field.is_time() ? derive_time(type, variables) : derive_as_written(field.name, variables);
    if (!derivation && field.is_time()) fail("the log format has no time; name a field with --time");
    if (!derivation) {
      fail("the log has no field ", quote(field.name), suggestion(field.name, derivable_names(variables)));
    }
    derivation->column = column;
    derivations.push_back(std::move(*derivation));
  }
  return derivations;
}

std::vector<std::string> derivable_names(std::span<const std::string> variables) {
  std::vector<std::string> names;
  const auto add = [&](std::string_view name) {
    if (!name.empty() && std::ranges::find(names, name) == names.end()) names.emplace_back(name);
  };
  for (const NameRule& rule : kNameRules) {
    if (derive_name(rule.name, variables)) add(rule.name);
  }
  std::ranges::for_each(variables, add);
  return names;
}

}  // namespace tallyho::formats
