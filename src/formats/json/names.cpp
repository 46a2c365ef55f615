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
    list_container(true);
    if (has_url_) add_url_names(*names_);
  }

 private:
  // Longer paths are left out, which bounds the memory and the depth of recursion.
  static constexpr size_t kLongestPath = 100;
  // Of each array.
  static constexpr size_t kMostElements = 100;

  void advance() { cursor_ = tokens_.next(cursor_); }
  bool at_container() const { return is_json_opener(**cursor_); }

  void skip_value() { cursor_ = tokens_.after_value(cursor_); }

  // `leaf` is the value as written, unless it is an object or an array.
  void list_value(std::string_view joint, std::string_view written_name, std::string_view leaf) {
    const size_t parent_size = path_.size();
    if (parent_size + written_name.size() >= kLongestPath) {
      names_->omit();
      return skip_value();
    }
    path_.append(joint).append(written_name);
    const char* const end = text::unescape_json(&path_[parent_size + joint.size()], written_name);
    path_.resize(static_cast<size_t>(end - path_.data()));
    if (**cursor_ != '{' && !path_.empty()) names_->add(path_);
    has_url_ = has_url_ || is_url_field(path_, leaf);
    if (at_container()) list_container(false);
    path_.resize(parent_size);
  }

  void list_container(bool is_record) {
    const bool object = **cursor_ == '{';
    for (size_t place = 0; place == 0 || **cursor_ == ','; ++place) {
      const char* const before = *cursor_;
      advance();
      const std::string_view name = between_json_tokens(before, *cursor_);
      if (name.empty() && !at_container()) break;
      if (object) {
        const char* const colon = *cursor_;
        advance();
        list_value(is_record ? "" : ".", name.substr(1, name.size() - 2),
                   between_json_tokens(colon, *cursor_));
      } else if (is_record) {
        list_value("", concat(place), name);
      } else if (place < kMostElements) {
        list_value("", "[]", name);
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
