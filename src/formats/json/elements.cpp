#include "formats/json/elements.hpp"

#include <algorithm>
#include <utility>

#include "formats/json/element_path.hpp"

namespace tallyho::formats {

void ArrayElements::start(std::string_view array) {
  cursor_ = array.starts_with('[') ? tokens_.start(array) : nullptr;
  single_ = cursor_ != nullptr || is_absent_or_null(array) ? std::nullopt : std::optional(array);
}

std::optional<std::string_view> ArrayElements::next() {
  if (cursor_ == nullptr) return std::exchange(single_, std::nullopt);
  const char* const before = *cursor_;
  cursor_ = tokens_.after_value(tokens_.next(cursor_));
  const std::string_view element = between_json_tokens(before, *cursor_);
  if (**cursor_ != ',') cursor_ = nullptr;
  return element.empty() ? std::nullopt : std::optional(element);
}

std::unique_ptr<ElementRows> ElementRows::make(const Request& request, const Layout& layout) {
  if (!layout.style.holds_json || element_depth(deepest_path(request.fields)) == layout.element_depth) {
    return nullptr;
  }
  Request resolved = request;
  for (FieldRef& field : resolved.fields) {
    if (field.is_time()) field.name = layout.element_time;
  }
  return std::make_unique<ElementRows>(resolved, layout);
}

ElementRows::Level::Level(const Request& request, const Layout& layout, size_t depth)
    : query(*layout.type, request, depth) {
  for (size_t field = 0; field < request.fields.size(); ++field) {
    if (element_depth(request.fields[field].name) == depth) own_fields.push_back(field);
  }
}

ElementRows::ElementRows(const Request& request, const Layout& layout) : values_(request.fields.size()) {
  const std::string_view path = deepest_path(request.fields);
  deepest_ =
      static_cast<size_t>(std::ranges::find(request.fields, path, &FieldRef::name) - request.fields.begin());
  for (size_t depth = layout.element_depth; depth < element_depth(path); ++depth) {
    levels_.emplace_back(request, layout, depth + 1);
  }
}

void ElementRows::start(std::span<const Column> columns, size_t row) {
  for (size_t field = 0; field < values_.size(); ++field) values_[field] = columns[field][row];
  level_ = 0;
  levels_.front().elements.start(values_[deepest_]);
}

bool ElementRows::next(Arena& scratch) {
  if (!advance(scratch)) return false;
  for (; levels_read_ < levels_.size(); ++levels_read_) {
    const Level& level = levels_[levels_read_];
    for (const size_t field : level.own_fields) {
      values_[field] = level.query.value_of(level.query.fields[field], level.finder.values(), scratch);
    }
  }
  return true;
}

// As an odometer does: the deepest level moves, and where that has no more, the one above it.
bool ElementRows::advance(Arena& scratch) {
  for (;;) {
    Level& level = levels_[level_];
    const std::optional<std::string_view> element = level.elements.next();
    if (!element) {
      if (level_ == 0) return false;
      --level_;
      continue;
    }
    level.finder.find_in_any(*element);
    levels_read_ = std::min(levels_read_, level_);
    if (level_ + 1 == levels_.size()) return true;
    const JsonQuery::Field& array = level.query.fields[deepest_];
    levels_[++level_].elements.start(level.query.value_of(array, level.finder.values(), scratch));
  }
}

}  // namespace tallyho::formats
