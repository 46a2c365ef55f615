#include "formats/json/document.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/json/element_path.hpp"
#include "formats/json/finder.hpp"
#include "formats/json/names.hpp"
#include "formats/json/stream_layout.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

// They are listed outside the budget.
constexpr size_t kEnoughValues = 512;

bool is_spread(std::string_view value) { return without_json_space(value).contains('\n'); }

// Lines of arrays have numbered fields, and paths such as 0.name.
bool asks_for_lines_of_arrays(const Request& request, std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const bool has_more_lines = is_spread(text);
  if (has_more_lines && !without_json_space(line).ends_with(']')) return false;
  return std::ranges::any_of(request.fields, [&](const FieldRef& field) {
    if (field.number != 0) return has_more_lines;
    const std::string_view first = std::string_view(field.name).substr(0, field.name.find('.'));
    return !first.empty() && std::ranges::all_of(first, is_digit) &&
           !text.contains(concat('"', first, "\":"));
  });
}

// A log of lines has the odd one that is broken or lacks its end, and reading by lines survives that. So the
// values must all be valid, and the first or many of them must not have a line of their own.
bool ignores_lines(const JsonStart& start) {
  constexpr size_t kValuesForEach = 8;
  size_t irregular = 0;
  bool starts_irregular = start.values.empty() && is_spread(start.unfinished);
  for (size_t i = 0; i < start.values.size(); ++i) {
    const std::string_view value = start.values[i];
    const std::string_view next = i + 1 < start.values.size() ? start.values[i + 1] : start.unfinished;
    const std::string_view gap = next.empty() ? "\n" : std::string_view(end_of(value), next.data());
    if (!value.contains('\n') && gap.contains('\n') && !gap.contains(',')) continue;
    ++irregular;
    starts_irregular |= i == 0;
  }
  return (starts_irregular || irregular * kValuesForEach > start.values.size()) &&
         std::ranges::all_of(start.values, is_valid_json) &&
         (start.unfinished.empty() || ClosedJson::of(start.unfinished));
}

// Whether the first line starts with a value of any length, and has an object behind it.
bool joins_long_objects(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const JsonStart start(line, false, 1);
  return !start.values.empty() && starts_with_tokens({end_of(start.first()), end_of(line)}, "{");
}

bool starts_indented_object(std::string_view text) {
  return starts_with_tokens(text, "{\"") && text.substr(0, text.find('"')).contains('\n');
}

// A JsonStream does not count places.
bool can_follow(std::string_view path) {
  for (size_t at = 0; at < path.size(); ++at) {
    if (is_digit(path[at]) && (at == 0 || path[at - 1] == '.')) return false;
  }
  return path.size() <= JsonFraming::kLongestPath;
}

// Such an object is likely to be a mere envelope, and a later one may be much longer.
bool starts_with_member(std::string_view object, std::string_view path) {
  return starts_with_tokens(object, concat("{\"", path.substr(0, path.find('.')), '"'));
}

void list_json_names(const JsonStart& start, const Request& request, Layout& layout) {
  NameList names(request, layout);
  for (const std::string_view value : start.values) {
    if (names.wants_more() && is_valid_json(value)) add_json_names(value, names);
  }
  if (!names.wants_more()) return;
  if (const std::optional<ClosedJson> last = ClosedJson::of(start.unfinished)) {
    add_json_names(last->text(), names);
  }
}

}  // namespace

std::unique_ptr<Layout> json_document_layout(const FormatType& type, const Request& request,
                                             const Head& head) {
  if (head.text.size() <= kHeadSize && head.end == HeadEnd::more) return nullptr;
  std::string_view text = head.text.substr(0, kHeadSize);
  text = {std::ranges::find_if_not(text, is_json_space), text.end()};
  if (!is_json_container(text)) return nullptr;

  const std::optional<std::string_view> array = common_array(request.fields);
  const bool asks_for_top = array && array->empty();
  bool opens_arrays = starts_array_of_objects(text) && !asks_for_lines_of_arrays(request, text);
  JsonStart start(text, opens_arrays, kEnoughValues);
  const bool is_long = start.values.empty() && head.text.size() > kHeadSize;
  const bool is_document = opens_arrays || starts_indented_object(text) || ignores_lines(start) ||
                           (is_long && joins_long_objects({text.data(), end_of(head.text)}));
  if (is_document && !asks_for_top && starts_with_tokens(text, "[[") && is_spread(start.first())) {
    start = JsonStart(text, opens_arrays = true, kEnoughValues);
  }

  const bool by_elements = array &&
                           (is_long || (is_document && (asks_for_top || starts_with_member(text, *array)))) &&
                           !request.needs_records && can_follow(*array) && ClosedJson::of(start.first());
  if (!is_document && !by_elements) return nullptr;

  std::unique_ptr<Layout> layout =
      by_elements ? json_stream_layout(type, request, {opens_arrays || asks_for_top, std::string(*array)}, 1)
                  : json_stream_layout(type, request, {opens_arrays}, 0);
  if (start.values.size() + (start.unfinished.empty() ? 0 : 1) == 1) {
    note_lone_record(start.first(), request, *layout);
  }
  list_json_names(start, request, *layout);
  return layout;
}

std::optional<ClosedJson> start_of_long_json(std::string_view text) {
  if (!is_json_container(without_json_space(text))) return std::nullopt;
  const JsonStart start(text, starts_array_of_objects(text), 1);
  return start.values.empty() ? ClosedJson::of(start.unfinished.substr(0, 2 * kHeadSize)) : std::nullopt;
}

void note_lone_record(std::string_view record, const Request& request, Layout& layout) {
  constexpr size_t kUsualLine = 2 * kKiB;
  const std::optional<std::string_view> array = common_array(request.fields);
  if (!array || !request.filters_lines || record.size() <= kUsualLine) return;
  layout.notes.push_back(
      concat("-g, -v and -e see a whole record, with all its elements; to test each element, use -w ",
             quote(concat(*array, "[]~PATTERN"))));
}

}  // namespace tallyho::formats
