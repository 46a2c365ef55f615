#include "text/replacer.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tallyho::text {
namespace {

constexpr std::string_view kReferenceDigits = "0123456789";
constexpr std::string_view kReferenceBytes =
    "{0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

// A string of unknown length, built at the free end of an arena.
class GrowingText {
 public:
  GrowingText(Arena& arena, size_t capacity)
      : arena_(arena), capacity_(capacity), data_(arena.reserve(capacity)) {}

  void append(std::string_view text) {
    if (size_ + text.size() > capacity_) {
      capacity_ = 2 * (size_ + text.size());
      char* larger = arena_.reserve(capacity_);
      if (larger != data_) std::copy_n(data_, size_, larger);
      data_ = larger;
    }
    size_ += text.copy(data_ + size_, text.size());
  }

  std::string_view commit() { return arena_.commit(data_ + size_); }

 private:
  Arena& arena_;
  size_t capacity_;
  char* data_;
  size_t size_ = 0;
};

}  // namespace

Replacer::Replacer(const Replacement& replacement, bool ignore_case)
    : pattern_(replacement.pattern, ignore_case) {
  for (std::string_view text = replacement.text; !text.empty();) {
    if (text.size() > 1 && text[0] == '$' && kReferenceBytes.contains(text[1])) {
      references_.push_back({take_reference(text)});
      continue;
    }
    (references_.empty() ? text_before_ : references_.back().text_after) += text[0];
    text.remove_prefix(text.starts_with("$$") ? 2 : 1);
  }
}

std::vector<size_t> Replacer::take_reference(std::string_view& text) const {
  const bool braced = text[1] == '{';
  const bool numbered = kReferenceDigits.contains(text[1]);
  const size_t start = braced ? 2 : 1;
  const size_t end = std::min(
      text.find_first_not_of(numbered ? kReferenceDigits : kReferenceBytes.substr(1), start), text.size());
  const std::string_view name = text.substr(start, end - start);
  const std::string_view written = text.substr(0, braced ? end + 1 : end);
  text.remove_prefix(written.size());

  const std::vector<std::string>& names = pattern_.capture_names();
  const bool whole = !name.empty() && (!braced || written.ends_with('}'));
  std::vector<size_t> captures;
  for (size_t number = 0; whole && number < names.size(); ++number) {
    if (name == names[number] || name == std::to_string(number)) captures.push_back(number);
  }
  if (!captures.empty()) return captures;
  fail_usage("--replace: ", quote(written), " is not a capture of ", quote(pattern_.source()),
             "; write $1 or ${name} for a capture, and $$ for a dollar sign");
}

std::string_view Replacer::apply(std::string_view subject, Matcher& matcher, Arena& arena) const {
  if (!matcher.find(pattern_, subject)) return subject;
  GrowingText result(arena, subject.size() + subject.size() / 4 + text_before_.size());
  const char* copied = subject.data();
  do {
    const std::string_view match = matcher.capture(0);
    result.append({copied, match.data()});
    result.append(text_before_);
    for (const Reference& reference : references_) {
      result.append(matcher.first_capture(reference.captures));
      result.append(reference.text_after);
    }
    copied = match.data() + match.size();
  } while (matcher.find_next());
  result.append({copied, subject.data() + subject.size()});
  return result.commit();
}

}  // namespace tallyho::text
