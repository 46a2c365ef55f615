#include "formats/json/json.hpp"

#include <algorithm>

#include "formats/json/document.hpp"
#include "formats/json/names.hpp"
#include "formats/json/parser.hpp"
#include "formats/log_lines.hpp"

namespace tallyho::formats {
namespace {

class JsonLayout final : public Layout {
 public:
  JsonLayout(const FormatType& format_type, const Request& request)
      : Layout(format_type), query_(format_type, request, 0) {
    style.holds_json = true;
  }

  std::unique_ptr<Parser> parser() const override { return std::make_unique<JsonParser>(query_); }

 private:
  JsonRecordQuery query_;
};

}  // namespace

bool looks_like_json(std::string_view line) {
  // Such a line is hardly anything else. One in square brackets may be a plain log, so it is checked in full.
  if (line.starts_with("{\"") && line.ends_with('}')) return true;
  return is_json_container(without_json_space(line)) && is_valid_json(line);
}

std::unique_ptr<Layout> json_layout(const FormatType& type, const Request& request, const Head& head) {
  auto layout = std::make_unique<JsonLayout>(type, request);
  const std::string_view lines = without_json_space(*head.lines());
  if (!lines.contains('\n')) note_lone_record(lines, request, *layout);
  NameList names(request, *layout);
  visit_log_lines(*head.lines(), [&](std::string_view line) {
    if (!names.wants_more()) return false;
    if (is_valid_json(line)) add_json_names(line, names);
    return true;
  });
  return layout;
}

}  // namespace tallyho::formats
