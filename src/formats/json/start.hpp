// What the first bytes of some JSON show, though they may end anywhere.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tallyho::formats {

struct JsonStart {
  // The text is padded. With `opens_arrays`, the elements of an array at the top level are the values. It may
  // stop early once it has `enough` of them.
  JsonStart(std::string_view text, bool opens_arrays, size_t enough);

  std::string_view first() const { return values.empty() ? unfinished : values.front(); }

  std::vector<std::string_view> values;
  std::string_view unfinished;  // The start of one more, or empty.
};

// An object or array that has been cut, without its last piece and with its brackets closed.
class ClosedJson {
 public:
  // Nothing unless the result is valid.
  static std::optional<ClosedJson> of(std::string_view start);

  std::string_view text() const;  // Padded.

 private:
  std::string padded_;
};

// Whether the text starts as an array of objects does, after any arrays that are empty. Or has only those.
bool starts_array_of_objects(std::string_view text);

// Whether the text starts with each of these bytes in turn, with any white space before each.
bool starts_with_tokens(std::string_view text, std::string_view tokens);

}  // namespace tallyho::formats
