#include "formats/json/finder.hpp"

#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

bool is_json_leaf(std::string_view text) {
  if (!text.starts_with('"')) return !text.empty() && json_scalar_size(text) == text.size();
  size_t quote = text.find('"', 1);
  while (quote != std::string_view::npos && is_escaped(text.data(), &text[quote])) {
    quote = text.find('"', quote + 1);
  }
  return quote == text.size() - 1;
}

}  // namespace

bool JsonFinder::find_in_any(std::string_view text) {
  bool is_valid = false;
  if (is_json_container(text)) {
    is_valid = find(text);
  } else {
    values_.clear();
    values_.has_escapes = true;
    is_valid = is_json_leaf(text);
  }
  if (const std::optional<size_t> whole = paths_->root().slot) values_.slots[*whole] = text;
  return is_valid;
}

[[gnu::noinline]] bool JsonFinder::walk(std::string_view text) {
  if (!walker_.walk(text, values_)) return false;
  if (paused_for_ != 0) {
    --paused_for_;
  } else if (!shapes_.learn(text, values_) && --credit_ == 0) {
    shapes_ = JsonShapes(*paths_);
    credit_ = kMostCredit;
    paused_for_ = kPausedRecords;
  }
  return true;
}

bool is_valid_json(std::string_view text) {
  const JsonPaths no_paths;
  JsonValues no_values;
  return JsonWalker(no_paths).walk(text, no_values);
}

}  // namespace tallyho::formats
