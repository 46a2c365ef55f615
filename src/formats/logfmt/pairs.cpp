#include "formats/logfmt/pairs.hpp"

#include <algorithm>
#include <array>

#include "formats/strings.hpp"
#include "text/json_string.hpp"

namespace tallyho::formats {
namespace {

// In single quotes, only a quote and a backslash are escaped.
char* unescape_single_quoted(char* to, std::string_view text) {
  while (!text.empty()) {
    *to++ = take_front(text, text.starts_with("\\'") || text.starts_with("\\\\") ? 2 : 1).back();
  }
  return to;
}

size_t size_of_name(std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if_not(text, is_logfmt_key_byte) - text.begin());
}

}  // namespace

std::string_view without_separator(std::string_view value, std::string_view line) {
  if (value.empty() || !is_pair_separator(value.back())) return value;
  const auto at = static_cast<size_t>(&value.back() - line.data());
  const std::array<char, 2> spaced{value.back(), ' '};
  const std::string_view separator(spaced.data(), spaced.size());
  // A comma that ends the line, or that is the whole value in a line whose pairs have blanks between them, is
  // a separator only if the line has another comma before a space. So it is with semicolons.
  const bool separates =
      (at + 1 < line.size() && (value.size() > 1 || LogfmtPairs(line).lists_with_separators())) ||
      line.find(separator) < at || line.find(separator, at + 1) != std::string_view::npos;
  return value.substr(0, value.size() - (separates ? 1 : 0));
}

std::string_view LogfmtPair::value(std::string_view line, Arena& scratch) const {
  if (quote == 0) return without_separator(text, line);
  if (!text.contains('\\')) return text;
  char* const to = scratch.reserve(text.size());
  return scratch.commit(quote == '"' ? text::unescape_json(to, text) : unescape_single_quoted(to, text));
}

std::optional<LogfmtPair> LogfmtPairs::next() {
  const size_t words = at_;
  size_t start = at_;
  size_t behind_separator = 0;
  for (; at_ < line_.size() && line_[at_] != '='; ++at_) {
    if (is_space_or_tab(line_[at_])) start = at_ + 1;
    if (is_pair_separator(line_[at_])) behind_separator = at_ + 1;
  }
  if (at_ == line_.size()) return std::nullopt;
  brackets_.pass_words(line_.substr(words, at_ - words));
  start = at_ - behind_open_bracket(line_.substr(start, at_ - start)).size();
  if (behind_separator > start && (behind_separator == start + 1 || lists_with_separators())) {
    start = behind_separator;
  }
  LogfmtPair pair{line_.substr(start, at_ - start)};
  ++at_;
  if (line_.substr(at_).starts_with('"')) {
    pair.quote = '"';
    pair.text = take_double_quoted();
  } else if (const size_t closing = closing_apostrophe(); closing != std::string_view::npos) {
    pair.quote = '\'';
    pair.text = line_.substr(at_ + 1, closing - at_ - 1);
    at_ = closing + 1;
  }
  const std::string_view rest = brackets_.pass_value(take_rest_of_word(pair.quote != 0));
  if (pair.quote == 0) pair.text = rest;
  return pair;
}

bool LogfmtPairs::at_blank() const { return at_ == line_.size() || is_space_or_tab(line_[at_]); }

// Whether a separator stands at `at`, and right behind it a key and its sign.
bool LogfmtPairs::separates_pairs(size_t at) const {
  if (at >= line_.size() || !is_pair_separator(line_[at])) return false;
  const std::string_view rest = line_.substr(at + 1);
  const size_t size = size_of_name(rest);
  return size != 0 && rest.substr(size).starts_with('=') && !is_digit(rest[0]);
}

// NOLINTNEXTLINE(misc-no-recursion): the inner reader is given the answer, so it does not recurse.
bool LogfmtPairs::lists_with_separators() {
  if (lists_with_separators_) return *lists_with_separators_;
  LogfmtPairs pairs(line_);
  pairs.lists_with_separators_ = lists_with_separators_ = true;
  pairs.next();
  while (const std::optional<LogfmtPair> pair = pairs.next()) {
    const std::string_view before(line_.data(), pair->key.data());
    if (!is_pair_separator(before[before.find_last_not_of(" \t")])) return *(lists_with_separators_ = false);
  }
  return true;
}

// An apostrophe opens a value only if another ends a word before the next such value starts.
size_t LogfmtPairs::closing_apostrophe() const {
  if (!line_.substr(at_).starts_with('\'')) return std::string_view::npos;
  for (size_t at = line_.find('\'', at_ + 1); at != std::string_view::npos; at = line_.find('\'', at + 1)) {
    if (is_escaped(&line_[at_], &line_[at])) continue;
    const std::string_view behind = without_leading(line_.substr(at + 1), ",;.)]}");
    if (behind.empty() || is_space_or_tab(behind[0]) || separates_pairs(at + 1)) return at;
    if (line_[at - 1] == '=') break;
  }
  return std::string_view::npos;
}

std::string_view LogfmtPairs::take_double_quoted() {
  const size_t start = at_ + 1;
  size_t closing = line_.find('"', start);
  while (closing != std::string_view::npos && is_escaped(&line_[at_], &line_[closing])) {
    closing = line_.find('"', closing + 1);
  }
  in_quotes_ = closing == std::string_view::npos;
  at_ = in_quotes_ ? line_.size() : closing + 1;
  return line_.substr(start, closing - start);
}

// Moves to the blank or the separator that ends a pair, and returns what an unquoted value has of it.
std::string_view LogfmtPairs::take_rest_of_word(bool quoted) {
  const size_t start = at_;
  // The separators in dn=cn=a,dc=b are the value's own, since it starts as a pair does.
  const size_t behind_name = start + size_of_name(line_.substr(start));
  bool nested = false;
  while (!at_blank()) {
    if (!nested && separates_pairs(at_) && ((quoted && at_ == start) || lists_with_separators())) {
      return line_.substr(start, at_ - start);
    }
    if (line_[at_++] != '=') continue;
    if (at_ == behind_name + 1) nested = !(at_blank() || line_[at_] == '=' || is_pair_separator(line_[at_]));
    if (line_.substr(at_).starts_with('"')) take_double_quoted();
  }
  const std::string_view word = line_.substr(start, at_ - start);
  return {word.begin(), std::ranges::find_if(word, is_space_or_tab)};
}

}  // namespace tallyho::formats
