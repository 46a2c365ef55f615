#include "formats/w3c/w3c.hpp"

#include <vector>

#include "formats/log_lines.hpp"
#include "formats/name_list.hpp"
#include "formats/w3c/cells.hpp"
#include "formats/w3c/cutter.hpp"
#include "formats/w3c/directives.hpp"
#include "formats/w3c/parser.hpp"

namespace tallyho::formats {
namespace {

class W3cLayout : public Layout {
 public:
  W3cLayout(const FormatType& format_type, const W3cDialect& dialect, const Request& request)
      : Layout(format_type), dialect_(&dialect), fields_(request.fields) {
    splittable = false;
    style.times.utc = true;
    style.has_request_names = true;
  }

  std::unique_ptr<Parser> parser() const override { return w3c_parser(*type, *dialect_, fields_); }
  std::unique_ptr<input::Cutter> cutter() const override { return w3c_cutter(*dialect_); }

 private:
  const W3cDialect* dialect_;
  std::vector<FieldRef> fields_;
};

// `wanted` gets the text from a directive's '#' on.
bool has_directive(std::string_view lines, const auto& wanted) {
  for (size_t at = lines.find('#'); at != lines.npos; at = lines.find('#', at + 1)) {
    if ((at == 0 || lines[at - 1] == '\n' || lines[at - 1] == '\0') && wanted(lines.substr(at))) return true;
  }
  return false;
}

std::unique_ptr<Layout> layout_in_dialect(const FormatType& type, const W3cDialect& dialect,
                                          const Request& request, const Head& head) {
  auto layout = std::make_unique<W3cLayout>(type, dialect, request);
  NameList names(request, *layout);
  visit_log_lines(*head.lines(), [&](std::string_view line) {
    const std::string_view directive = directive_of(line);
    if (keyword_of(dialect, directive) != 0) return true;
    if (!names.wants_more()) return false;
    const W3cHeader header(dialect, directive);
    // This fails for an ambiguous name. Here the error gets the input's name, and in a parser it would not.
    locate_w3c_fields(type, dialect, request.fields, header);
    const bool is_first = layout->names.empty();
    header.for_each_name([&](std::string_view name) { is_first ? names.add_column(name) : names.add(name); });
    if (is_first) layout->header_names = layout->names.size();
    if (!names.wants_more()) return false;
    for (const std::string& name : derived_w3c_names(dialect, header)) names.add(name);
    return true;
  });
  return layout;
}

}  // namespace

bool has_w3c_header(std::string_view lines) {
  return has_directive(lines, [](std::string_view text) { return keyword_of(kW3c, text) == 0; });
}

bool has_zeek_header(std::string_view lines) {
  return has_directive(lines, [](std::string_view text) {
    return text.starts_with("#separator \\x") || text.starts_with("#fields\t");
  });
}

std::unique_ptr<Layout> w3c_layout(const FormatType& type, const Request& request, const Head& head) {
  return layout_in_dialect(type, kW3c, request, head);
}

std::unique_ptr<Layout> zeek_layout(const FormatType& type, const Request& request, const Head& head) {
  return layout_in_dialect(type, kZeek, request, head);
}

}  // namespace tallyho::formats
