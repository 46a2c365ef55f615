#include "formats/json/walker.hpp"

#include "text/json_string.hpp"

namespace tallyho::formats {
namespace {

constexpr const char* kFaultToken = &JsonTokens::kFault;
constexpr JsonTokens::Cursor kAtFault = &kFaultToken;

char closer(bool object) { return object ? '}' : ']'; }
bool is_empty_object(const char* open, const char* next) {
  return *next == '}' && between_json_tokens(open, next).empty();
}

}  // namespace

bool JsonWalker::walk(std::string_view line, JsonValues& values) {
  values_ = &values;
  values.clear();
  const Cursor first = tokens_.start(line);
  const bool valid = is_json_opener(**first) && **search(first, paths_->root()) == JsonTokens::kEnd;
  values.has_escapes = tokens_.has_escapes();
  return valid;
}

inline const JsonPaths::Segment* JsonWalker::find_member(const Segment& segment, const char* before,
                                                         const char* colon) {
  // Most names follow the token before them at once.
  if (before[1] == '"' && !segment.initials[static_cast<uint8_t>(before[2])]) return nullptr;
  std::string_view name = between_json_tokens(before, colon);
  name = {name.data() + 1, name.size() - 2};
  constexpr size_t kLongestEscape = 6;  // \u0041 is six bytes for one.
  if (tokens_.has_escapes() && name.size() <= kLongestEscape * paths_->longest_path() &&
      name.contains('\\')) {
    unescaped_name_.resize(name.size());
    name = {unescaped_name_.data(), text::unescape_json(unescaped_name_.data(), name)};
  }
  return segment.member(name);
}

inline void JsonWalker::keep(const Segment* segment, const char* before, const char* after) {
  if (segment == nullptr || !segment->slot) return;
  std::string_view& value = values_->slots[*segment->slot];
  if (!value.empty()) values_->repeated = true;
  if (is_absent_or_null(value)) value = between_json_tokens(before, after);
}

JsonTokens::Cursor JsonWalker::search(Cursor cursor, const Segment& segment) {
  const bool object = **cursor == '{';
  const bool by_place = &segment == &paths_->root() && !paths_->places().children.empty();
  for (size_t place = 0;; ++place) {
    const char* before = *cursor;
    cursor = tokens_.next(cursor);
    const Segment* child = nullptr;
    if (object) {
      if (**cursor != ':') return is_empty_object(before, *cursor) ? tokens_.next(cursor) : kAtFault;
      child = find_member(segment, before, *cursor);
      before = *cursor;
      cursor = tokens_.next(cursor);
    } else {
      child = segment.element(place);
    }
    if (is_json_opener(**cursor)) {
      cursor = child == nullptr || child->children.empty() ? pass(cursor) : search(cursor, *child);
    }
    const char after = **cursor;
    if (after != ',' && after != closer(object)) return kAtFault;
    keep(child, before, *cursor);
    if (by_place) keep(paths_->places().element(place), before, *cursor);
    if (after != ',') return tokens_.next(cursor);
  }
}

// Nesting may be as deep as the line is long, so this keeps a stack of bits: 1 for an object, 0 for an array.
JsonTokens::Cursor JsonWalker::pass(Cursor cursor) {
  uint64_t kinds = 0;
  size_t depth = 0;
  deep_kinds_.clear();
  do {
    const char* const token = *cursor;
    if (is_json_opener(*token)) {
      if (++depth % 64 == 0) deep_kinds_.push_back(kinds);
      kinds = kinds << 1 | (*token == '{' ? 1 : 0);
    } else if (*token != ',') {
      if (*token != closer(kinds % 2 == 1)) return kAtFault;
      kinds >>= 1;
      if (depth-- % 64 == 0) {
        kinds = deep_kinds_.back();
        deep_kinds_.pop_back();
      }
      cursor = tokens_.next(cursor);
      continue;
    }
    cursor = tokens_.next(cursor);
    if (kinds % 2 == 0) continue;
    if (**cursor == ':') {
      cursor = tokens_.next(cursor);
    } else if (!is_empty_object(token, *cursor)) {
      return kAtFault;
    }
  } while (depth != 0);
  return cursor;
}

}  // namespace tallyho::formats
