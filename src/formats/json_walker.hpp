#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_paths.hpp"
#include "formats/json_tokens.hpp"

namespace tallyho::formats {

// Walks the tokens of a line, to check how they nest and to find the values at some paths. For one thread.
class JsonWalker {
 public:
  explicit JsonWalker(const JsonPaths& paths) : paths_(&paths), values_(paths.slots()) {}

  // Whether the padded line is one object or array.
  bool walk(std::string_view line);

  // As written, in the latest line. Empty if it is absent or null.
  std::string_view value(size_t slot) const { return values_[slot]; }
  bool has_escapes() const { return tokens_.has_escapes(); }

 private:
  using Cursor = JsonTokens::Cursor;
  using Step = JsonPaths::Step;

  // Each takes the cursor at an opening bracket, and returns the one after its partner, or one at a fault.
  Cursor search(Cursor cursor, const Step& step);
  Cursor pass(Cursor cursor);

  const Step* find_member(const Step& step, const char* before, const char* colon);
  void keep(const Step* step, const char* before, const char* after);

  const JsonPaths* paths_;
  JsonTokens tokens_;
  std::vector<std::string_view> values_;
  std::vector<uint64_t> deep_kinds_;  // A bit for each level of nesting beyond 63.
  std::string unescaped_name_;
};

// What lies between two tokens, without the white space around it.
inline std::string_view between_json_tokens(const char* before, const char* after) {
  do ++before;
  while (is_json_space(*before));
  while (after > before && is_json_space(after[-1])) --after;
  return {before, after};
}

}  // namespace tallyho::formats
