#include "formats/json/element_path.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tallyho::formats {

std::vector<std::string_view> element_steps(std::string_view path) {
  std::vector<std::string_view> steps;
  for (size_t mark = 0; (mark = path.find("[]", mark)) != std::string_view::npos;) {
    const std::string_view rest = path.substr(mark + 2);
    if (!rest.empty() && !rest.starts_with('.') && !rest.starts_with("[]")) {
      ++mark;  // It is part of a name.
      continue;
    }
    // jq writes .[] for the same.
    steps.push_back(path.substr(0, mark - (path.substr(0, mark).ends_with('.') ? 1 : 0)));
    path = rest.substr(rest.starts_with('.') ? 1 : 0);
    mark = 0;
  }
  steps.push_back(path);
  return steps;
}

bool pairs_up_with(std::string_view path, std::string_view deeper) {
  const std::vector<std::string_view> steps = element_steps(path);
  const std::vector<std::string_view> others = element_steps(deeper);
  return steps.size() <= others.size() && std::equal(steps.begin(), steps.end() - 1, others.begin());
}

std::string_view deepest_path(std::span<const FieldRef> fields) {
  std::string_view deepest;
  for (const FieldRef& field : fields) {
    if (element_depth(field.name) > element_depth(deepest)) deepest = field.name;
  }
  return deepest;
}

void check_arrays(std::span<const FieldRef> fields) {
  const std::string_view deepest = deepest_path(fields);
  for (const FieldRef& field : fields) {
    if (pairs_up_with(field.name, deepest)) continue;
    fail_usage(quote(deepest), " and ", quote(field.name),
               " go through different arrays, whose elements do not pair up; ask for one at a time");
  }
}

std::optional<std::string_view> common_array(std::span<const FieldRef> fields) {
  if (fields.empty() || !std::ranges::all_of(fields, element_depth, &FieldRef::name)) return std::nullopt;
  return element_steps(fields[0].name).front();
}

}  // namespace tallyho::formats
