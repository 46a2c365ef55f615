// Where the fields of a request lie in a JSON record, or in an element of the arrays that they go through.
#pragma once

#include <string_view>
#include <vector>

#include "formats/json/paths.hpp"
#include "formats/json/walker.hpp"
#include "formats/layout.hpp"

namespace tallyho::formats {

class JsonQuery {
 public:
  struct Field {
    std::vector<size_t> slots;  // In order of preference. None if the field lies outside the element.
    bool is_array = false;      // The field lies deeper, and its value here is the next array as written.
  };

  // At a depth of 0 it is for records, at 1 for the elements of the first array, and so on.
  JsonQuery(const FormatType& type, const Request& request, size_t depth);

  // Null is an empty value. It is not kMissing, since it shows that the input has the field.
  std::string_view value_of(const Field& field, const JsonValues& values, Arena& scratch) const {
    std::string_view nothing = kMissing;
    for (const size_t slot : field.slots) {
      const std::string_view value = values.slots[slot];
      if (value.empty()) continue;
      if (field.is_array) [[unlikely]] {
        return value;
      }
      if (value[0] == '"') return text_of(value, values, scratch);
      if (is_json_container(value)) return keeps_layout_ ? value : on_one_line(value, scratch);
      if (!is_absent_or_null(value)) return value;
      nothing = value.substr(0, 0);
    }
    return nothing;
  }

  // What one of the strings among `values` stands for.
  static std::string_view text_of(std::string_view string, const JsonValues& values, Arena& scratch) {
    const std::string_view text(string.data() + 1, string.size() - 2);
    if (!values.has_escapes || !text.contains('\\')) return text;
    return scratch.commit(text::unescape_json(scratch.reserve(text.size()), text));
  }

  JsonPaths paths;
  std::vector<Field> fields;  // One for each of the request's.

 private:
  void add_path(std::string_view path, size_t depth, Field& field);
  // An array or object that is spread over lines loses its white space, so that indentation changes no key.
  static std::string_view on_one_line(std::string_view container, Arena& scratch);

  bool keeps_layout_;
};

}  // namespace tallyho::formats
