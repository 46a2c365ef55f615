#include "formats/json/start.hpp"

#include "formats/json/finder.hpp"
#include "formats/json/stream.hpp"
#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

// Removes them from the text, if it starts with them.
bool take_tokens(std::string_view& text, std::string_view tokens) {
  const char* at = text.data();
  for (const char token : tokens) {
    at = std::find_if_not(at, end_of(text), is_json_space);
    if (at == end_of(text) || *at != token) return false;
    ++at;
  }
  text = {at, end_of(text)};
  return true;
}

}  // namespace

JsonStart::JsonStart(std::string_view text, bool opens_arrays, size_t enough) {
  const JsonFraming framing{.opens_arrays = opens_arrays};
  JsonStream stream(framing);
  const char* start = nullptr;
  while (!text.empty() && values.size() < enough) {
    for (const char* const bound : stream.follow(take_front(text, kBracketBlock))) {
      if (start != nullptr) values.emplace_back(start, bound);
      start = start == nullptr ? bound : nullptr;
    }
  }
  if (start != nullptr) unfinished = {start, text.data()};
}

std::optional<ClosedJson> ClosedJson::of(std::string_view start) {
  std::string closers;  // The outermost first.
  size_t kept = 0;      // Up to the latest bracket, or just before the latest comma.
  bool quoted = false;
  for (size_t at = 0; at < start.size(); ++at) {
    const char byte = start[at];
    if (byte == '"') {
      quoted = !quoted;
    } else if (quoted) {
      // That is a line that was cut, with others behind it.
      if (byte == '\n') return std::nullopt;
      if (byte == '\\') ++at;
    } else if (byte == ',') {
      kept = at;
    } else if (is_json_opener(byte)) {
      closers += byte == '{' ? '}' : ']';
      kept = at + 1;
    } else if ((byte == '}' || byte == ']') && !closers.empty()) {
      closers.pop_back();
      kept = at + 1;
    }
  }
  ClosedJson closed;
  closed.padded_.append(start, 0, kept).append(closers.rbegin(), closers.rend()).append(kPadding, '\0');
  return is_valid_json(closed.text()) ? std::optional(std::move(closed)) : std::nullopt;
}

std::string_view ClosedJson::text() const { return {padded_.data(), padded_.size() - kPadding}; }

bool starts_array_of_objects(std::string_view text) {
  bool has_empty = false;
  while (take_tokens(text, "[]")) has_empty = true;
  return take_tokens(text, "[{\"") || take_tokens(text, "[{}") ||
         (has_empty && without_json_space(text).empty());
}

bool starts_with_tokens(std::string_view text, std::string_view tokens) { return take_tokens(text, tokens); }

}  // namespace tallyho::formats
