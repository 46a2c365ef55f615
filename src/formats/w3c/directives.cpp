#include "formats/w3c/directives.hpp"

#include <algorithm>
#include <utility>

#include "values/scanner.hpp"

namespace tallyho::formats {

size_t keyword_of(const W3cDialect& dialect, std::string_view directive) {
  const auto starts_it = [&](std::string_view keyword) {
    return equal_ignoring_case(directive.substr(0, keyword.size()), keyword);
  };
  return static_cast<size_t>(std::ranges::find_if(dialect.keywords, starts_it) - dialect.keywords.begin());
}

bool W3cHeader::is_changed_by(std::string_view directive) const {
  const size_t keyword = keyword_of(*dialect_, directive);
  return keyword < dialect_->keywords.size() && line(keyword) != directive;
}

std::string W3cHeader::with(std::string_view directive) const {
  const size_t changed = keyword_of(*dialect_, directive);
  std::string text;
  text.reserve(text_.size() - line(changed).size() + directive.size() + dialect_->keywords.size());
  for (size_t keyword = 0; keyword < dialect_->keywords.size(); ++keyword) {
    text.append(keyword == changed ? directive : line(keyword)).push_back('\n');
  }
  return text;
}

std::string_view W3cHeader::setting(size_t keyword, std::string_view usual) const {
  return argument(keyword).empty() ? usual : argument(keyword).substr(1);
}

char W3cHeader::separator() const {
  if (dialect_->is_zeek) return argument(0).empty() ? '\t' : argument(0)[0];
  const std::string_view list = without_outer(argument(0), " \t");
  return list.find(',') < list.find_first_of(" \t") ? ',' : ' ';
}

void W3cHeader::for_each_name(const std::function<void(std::string_view)>& visit) const {
  const char between = separator();
  const auto separates = [&](char byte) {
    return between == ' ' ? is_space_or_tab(byte) || byte == '\r' : byte == between;
  };
  const std::string_view list = without_outer(argument(0), " \t\r");
  for (const char* at = list.begin(); (at = std::find_if_not(at, list.end(), separates)) != list.end();) {
    const char* const start = std::exchange(at, std::find_if(at, list.end(), separates));
    visit(without_outer({start, at}, " \""));
  }
}

std::string_view W3cHeader::line(size_t keyword) const {
  std::string_view rest = text_;
  for (; keyword > 0; --keyword) take_front(rest, rest.find('\n') + 1);
  return rest.substr(0, rest.find('\n'));
}

// The cutter sees a line with the CR of its CRLF, and the parser without.
std::string_view W3cHeader::argument(size_t keyword) const {
  std::string_view text = line(keyword);
  take_front(text, dialect_->keywords[keyword].size());
  return text.substr(0, text.find_last_not_of('\r') + 1);
}

}  // namespace tallyho::formats
