#include "patterns/like.hpp"

#include <algorithm>
#include <optional>

#include "patterns/shape.hpp"
#include "text/literal.hpp"

namespace tallyho::patterns {
namespace {

constexpr std::string_view kEllipsis = "…";

// The end of a match of `segment` that starts at `at`, or null. With reverse iterators it matches backwards.
template <class Iterator, class Range>
std::optional<Iterator> match(const Range& segment, Iterator at, const Iterator& end) {
  for (const char byte : segment) {
    if (at == end || !(byte == ' ' ? is_space(*at) : *at == byte)) return std::nullopt;
    at = byte == ' ' ? std::find_if_not(at, end, is_space) : at + 1;
  }
  return at;
}

struct Backwards {
  auto begin() const { return text.rbegin(); }
  auto end() const { return text.rend(); }

  std::string_view text;
};

// The first match of a segment, which is found by its first word.
std::optional<std::string_view> find_segment(std::string_view text, std::string_view segment) {
  const bool is_spaced = segment.starts_with(' ');
  const std::string_view rest = segment.substr(is_spaced ? 1 : 0);
  const std::string_view word = rest.substr(0, rest.find(' '));
  const char* const end = text.data() + text.size();
  if (word.empty()) {
    const char* const start = is_spaced ? std::find_if(text.data(), end, is_space) : text.data();
    const auto behind = match(segment, start, end);
    return behind ? std::optional(std::string_view(start, *behind)) : std::nullopt;
  }
  for (size_t at = 0; (at = text::find_literal(text, word, at)) != std::string_view::npos; ++at) {
    if (is_spaced && (at == 0 || !is_space(text[at - 1]))) continue;
    if (const auto behind = match(rest, &text[at], end)) return std::string_view(&text[at], *behind);
  }
  return std::nullopt;
}

// A table may have cut a wildcard in two.
void drop_cut_wildcard(std::string& before, std::string_view& after) {
  for (const size_t size : {2, 1}) {
    if (before.ends_with(kWildcard.substr(0, size))) before.resize(before.size() - size);
    if (after.starts_with(kWildcard.substr(kWildcard.size() - size))) after.remove_prefix(size);
  }
}

}  // namespace

Like::Like(std::string_view pattern) : segments_(1) {
  for (pattern = trim_spaces(pattern); !pattern.empty();) {
    std::string& text = segments_.back().text;
    if (pattern.starts_with(kWildcard)) {
      pattern.remove_prefix(kWildcard.size());
      segments_.push_back({.follows_wildcard = true});
      ++wildcards_;
    } else if (pattern.starts_with(kEllipsis)) {
      pattern.remove_prefix(kEllipsis.size());
      drop_cut_wildcard(text, pattern);
      segments_.emplace_back();
    } else {
      if (!is_space(pattern[0]) || !text.ends_with(' ')) text += is_space(pattern[0]) ? ' ' : pattern[0];
      pattern.remove_prefix(1);
    }
  }
}

bool Like::fits(std::string_view message, std::span<std::string_view> captures) const {
  message = trim_spaces(message);
  const char* const end = message.data() + message.size();
  const auto start = match(segments_.front().text, message.data(), end);
  if (!start || segments_.size() == 1) return start == end;
  const auto tail =
      match(Backwards{segments_.back().text}, std::reverse_iterator(end), std::reverse_iterator(*start));
  if (!tail) return false;

  std::string_view rest(*start, tail->base());
  auto capture = captures.begin();
  for (const Segment& segment : std::span(segments_).subspan(1, segments_.size() - 2)) {
    const std::optional<std::string_view> found = find_segment(rest, segment.text);
    if (!found) return false;
    if (segment.follows_wildcard) *capture++ = trim_spaces({rest.data(), found->data()});
    rest = {found->data() + found->size(), rest.data() + rest.size()};
  }
  if (segments_.back().follows_wildcard) *capture = trim_spaces(rest);
  return true;
}

}  // namespace tallyho::patterns
