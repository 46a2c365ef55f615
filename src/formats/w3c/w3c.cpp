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
  W3cLayout(const FormatType& format_type, const Request& request)
      : Layout(format_type), fields_(request.fields) {
    splittable = false;
    style.times.utc = true;
    style.has_request_names = true;
  }

  std::unique_ptr<Parser> parser() const override { return w3c_parser(*type, fields_); }
  std::unique_ptr<input::Cutter> cutter() const override { return w3c_cutter(); }

 private:
  std::vector<FieldRef> fields_;
};

}  // namespace

bool has_w3c_header(std::string_view lines) {
  for (size_t at = lines.find('#'); at != lines.npos; at = lines.find('#', at + 1)) {
    if ((at == 0 || lines[at - 1] == '\n' || lines[at - 1] == '\0') && is_w3c_header(lines.substr(at))) {
      return true;
    }
  }
  return false;
}

std::unique_ptr<Layout> w3c_layout(const FormatType& type, const Request& request, const Head& head) {
  auto layout = std::make_unique<W3cLayout>(type, request);
  NameList names(request, *layout);
  visit_log_lines(*head.lines(), [&](std::string_view line) {
    const std::string_view header = directive_of(line);
    if (!is_w3c_header(header)) return true;
    if (!names.wants_more()) return false;
    // This fails for an ambiguous name. Here the error gets the input's name, and in a parser it would not.
    locate_w3c_fields(type, request.fields, header);
    const bool is_first = layout->names.empty();
    for_each_name(header,
                  [&](std::string_view name) { is_first ? names.add_column(name) : names.add(name); });
    if (is_first) layout->header_names = layout->names.size();
    return true;
  });
  return layout;
}

}  // namespace tallyho::formats
