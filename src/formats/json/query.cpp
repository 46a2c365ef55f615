#include "formats/json/query.hpp"

#include "base/fail.hpp"
#include "formats/json/element_path.hpp"

namespace tallyho::formats {

JsonQuery::JsonQuery(const FormatType& type, const Request& request, size_t depth)
    : keeps_layout_(request.splits_values) {
  for (const FieldRef& wanted : request.fields) {
    Field& field = fields.emplace_back();
    if (wanted.name.empty() && depth != 0) continue;
    if (wanted.is_time()) {
      for (const std::string_view name : type.time_names) field.slots.push_back(paths.add_path(name));
    } else if (wanted.number == 0) {
      add_path(wanted.name, depth, field);
    } else {
      field.slots.push_back(paths.add_place(wanted.number - 1));
    }
  }
}

void JsonQuery::add_path(std::string_view path, size_t depth, Field& field) {
  const std::vector<std::string_view> steps = element_steps(path);
  if (depth >= steps.size()) return;
  const std::string_view step = steps[depth];
  field.is_array = depth + 1 < steps.size();
  field.slots.push_back(step.empty() ? paths.add_whole() : paths.add_path(step));
  // The fields of web forms have such names.
  if (field.is_array && !step.empty()) field.slots.push_back(paths.add_path(concat(step, "[]")));
}

std::string_view JsonQuery::on_one_line(std::string_view container, Arena& scratch) {
  if (!container.contains('\n')) return container;
  char* to = scratch.reserve(container.size());
  bool quoted = false;
  bool escaped = false;
  for (const char byte : container) {
    if (quoted || !is_json_space(byte)) *to++ = byte;
    quoted ^= byte == '"' && !escaped;
    escaped = byte == '\\' && !escaped;
  }
  return scratch.commit(to);
}

}  // namespace tallyho::formats
