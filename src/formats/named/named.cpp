#include "formats/named/named.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "formats/access/access.hpp"
#include "formats/log_parser.hpp"
#include "formats/named/template_match.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

// Calls `visit` with each name in the template and its place.
void visit_template_names(const LineTemplate& line, const auto& visit) {
  for (uint8_t step = 0; step < line.size; ++step) {
    std::string_view rest = line.written(line.steps[step]);
    const size_t first = rest.find_first_of("/:");
    TemplatePlace place{.step = step, .separator = first == std::string_view::npos ? '\0' : rest[first]};
    for (; !rest.empty(); take_front(rest, 1), ++place.piece) {
      const std::string_view name = take_front(rest, rest.find(place.separator)).substr(1);
      if (name != "_") visit(name, place);
    }
  }
}

// A name may stand in several alternatives.
void add_places(const LineTemplate& line, std::string_view source, std::vector<TemplatePlace>& places) {
  const size_t dots = source.find("..");
  visit_template_names(line, [&](std::string_view name, TemplatePlace place) {
    if (name == source.substr(0, dots)) places.push_back(place);
    if (dots != std::string_view::npos && name == source.substr(dots + 2)) {
      places.back().more_steps = place.step - places.back().step;
    }
  });
}

std::vector<std::string> variables_of(const NamedFormat& format) {
  std::vector<std::string> variables =
      format.extends_access ? access_variables() : std::vector<std::string>();
  for (const Alias& alias : format.aliases) {
    if (!alias.name.empty()) variables.emplace_back(alias.name);
  }
  visit_template_names(format.line,
                       [&](std::string_view name, TemplatePlace /*place*/) { variables.emplace_back(name); });
  return variables;
}

class NamedParser : public LogParser {
 public:
  NamedParser(const NamedFormat& format, const FormatType& type, const Request& request,
              std::span<const std::string> variables)
      : LogParser(request), extends_access_(format.extends_access), line_(format.line) {
    const size_t in_front = extends_access_ ? access_variables().size() : 0;
    uint64_t wanted = 0;
    for (Derivation& field : derive_fields(type, request, variables)) {
      if (field.variable < in_front) {
        front_fields_.push_back(std::move(field));
        continue;
      }
      add_field(format, variables[field.variable], field);
      for (const TemplatePlace& place : columns_.back().places) {
        wanted |= ((uint64_t{2} << place.more_steps) - 1) << place.step;
      }
    }
    line_ = line_.only(wanted);
  }

 private:
  void add_field(const NamedFormat& format, std::string_view variable, Derivation field) {
    TemplateColumn& column = columns_.emplace_back(TemplateColumn{field.column});
    FieldPart part = FieldPart::whole;
    for (const Alias& alias : format.aliases) {
      if (alias.name != variable) continue;
      add_places(format.line, alias.source, column.places);
      part = alias.part;
    }
    if (column.places.empty()) add_places(format.line, variable, column.places);
    field.parts.insert(field.parts.begin(), part);
    fields_.push_back(std::move(field));
  }

  void parse_names(RecordBatch& batch, Arena& scratch) override {
    if (extends_access_) {
      Column tails;
      std::array<Verdict, kBatchSize> unused;  // A line without the added fields is a record all the same.
      parse_access_fronts(batch, front_fields_, tails, scratch);
      if (!columns_.empty()) match_template(line_, columns_, tails, batch, unused);
    } else {
      match_template(line_, columns_, batch.records, batch, batch.verdicts);
    }
    for (const Derivation& field : fields_) field.apply(batch, scratch);
  }

  bool extends_access_;
  LineTemplate line_;
  std::vector<Derivation> front_fields_;  // Those that `access` has.
  std::vector<Derivation> fields_;
  std::vector<TemplateColumn> columns_;  // One for each of `fields_`.
};

}  // namespace

bool fits_named_format(const NamedFormat& format, const LineTemplate& shortest, std::string_view line) {
  if (!format.extends_access) return fits_template(shortest, line);
  // Most access logs end with a quoted header, as no template does.
  return !line.ends_with('"') && fits_template(shortest, access_tail(line));
}

std::unique_ptr<Layout> named_layout(const NamedFormat& format, const FormatType& type,
                                     const Request& request) {
  const std::vector<std::string> variables = variables_of(format);
  auto layout =
      std::make_unique<PrototypeLayout<NamedParser>>(type, NamedParser(format, type, request, variables));
  layout->style.has_request_names = true;
  if (request.fields.empty()) layout->names = derivable_names(variables);
  return layout;
}

}  // namespace tallyho::formats
