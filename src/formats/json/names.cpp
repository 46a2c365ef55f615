#include "formats/json/names.hpp"

#include "base/fail.hpp"
#include "formats/access/url_fields.hpp"
#include "formats/json/walker.hpp"
#include "text/json_string.hpp"

namespace tallyho::formats {
namespace {

class PathLister {
 public:
  explicit PathLister(NameList& names) : names_(&names) {}

  void add(std::string_view record) {
    cursor_ = tokens_.start(record);
    list_container();
    if (has_url_) add_url_names(*names_);
  }

 private:
  // Longer paths are left out, which bounds the memory and the depth of recursion.
  static constexpr size_t kLongestPath = 100;

  void advance() { cursor_ = tokens_.next(cursor_); }
  bool at_container() const { return **cursor_ == '{' || **cursor_ == '['; }

  void skip_value() {
    for (size_t depth = 0; depth != 0 || at_container(); advance()) {
      if (at_container()) ++depth;
      if (**cursor_ == '}' || **cursor_ == ']') --depth;
    }
  }

  void list_value(std::string_view written_name, std::string_view leaf = {}) {
    const size_t parent_size = path_.size();
    if (parent_size + written_name.size() > kLongestPath) {
      names_->omit();
      return skip_value();
    }
    path_.append(written_name);
    const char* const end = text::unescape_json(&path_[parent_size], written_name);
    path_.resize(static_cast<size_t>(end - path_.data()));
    if (**cursor_ != '{' && !path_.empty()) names_->add(path_);
    has_url_ = has_url_ || is_url_field(path_, leaf);
    path_ += '.';
    if (at_container()) list_container();
    path_.resize(parent_size);
  }

  void list_container() {
    const bool object = **cursor_ == '{';
    for (size_t place = 0; place == 0 || **cursor_ == ','; ++place) {
      const char* const before = *cursor_;
      advance();
      const std::string_view name = between_json_tokens(before, *cursor_);
      if (name.empty() && !at_container()) break;
      if (object) {
        const char* const colon = *cursor_;
        advance();
        list_value(name.substr(1, name.size() - 2), between_json_tokens(colon, *cursor_));
      } else if (place == 0 || path_.empty()) {
        list_value(concat(place));
      } else {
        skip_value();
      }
    }
    advance();
  }

  NameList* names_;
  JsonTokens tokens_;
  JsonTokens::Cursor cursor_ = nullptr;
  std::string path_;
  bool has_url_ = false;
};

}  // namespace

void add_json_names(std::string_view line, NameList& names) { PathLister(names).add(line); }

}  // namespace tallyho::formats
