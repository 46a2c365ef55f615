#include "formats/head.hpp"

#include <algorithm>

#include "formats/strings.hpp"

namespace tallyho::formats {
namespace {

constexpr std::string_view kBlanks(" \t\r\n\0", 5);

}  // namespace

std::optional<std::string_view> Head::lines() const {
  if (text.size() <= kHeadSize && end == HeadEnd::more) return std::nullopt;
  if (text.size() <= kHeadSize && whole()) return text;
  const size_t first_record = text.find_first_not_of(kBlanks);
  const size_t first_end = text.find('\n', first_record);
  if (first_end == std::string_view::npos) return whole() ? std::optional(text) : std::nullopt;
  return text.substr(0, text.rfind('\n', std::max(first_end, kHeadSize - 1)) + 1);
}

OwnedHead::OwnedHead(std::string lines, const Head& source) : Head(source), bytes_(std::move(lines)) {
  const size_t size = bytes_.size();
  text = std::string_view(bytes_.append(kPadding, '\0')).substr(0, size);
  end = source.end == HeadEnd::more ? HeadEnd::end : source.end;
}

std::string_view first_line_of(std::string_view lines) {
  const size_t start = lines.find_first_not_of(kBlanks);
  if (start == lines.npos) return {};
  return without_outer(lines.substr(start, lines.find('\n', start) - start), kBlanks);
}

}  // namespace tallyho::formats
