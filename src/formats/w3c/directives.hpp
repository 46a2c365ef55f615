// The lines of a W3C or Zeek log that start with '#'.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "formats/strings.hpp"
#include "formats/w3c/dialect.hpp"

namespace tallyho::formats {

// What may stand before a directive: NUL padding, and the bytes of a byte order mark.
constexpr std::string_view kBeforeDirective{"\0\uFEFF", 4};

// The padded line from its '#' on, or nothing if it is no directive.
inline std::string_view directive_of(std::string_view line) {
  if (load<int8_t>(line.data()) > '#') [[likely]] {
    return {};
  }
  line = without_leading(line, kBeforeDirective);
  return line.starts_with('#') ? line : std::string_view();
}

// Which of the dialect's keywords starts the text; their number if none does.
size_t keyword_of(const W3cDialect& dialect, std::string_view directive);

// The latest directive for each of a dialect's keywords. It is a view of a text that has a line for each.
class W3cHeader {
 public:
  W3cHeader(const W3cDialect& dialect, std::string_view text) : dialect_(&dialect), text_(text) {}

  // Whether the directive would change it.
  bool is_changed_by(std::string_view directive) const;
  // The text of the header that follows from the directive.
  std::string with(std::string_view directive) const;

  // What a keyword's directive says behind the separator, or `usual` if there was none.
  std::string_view setting(size_t keyword, std::string_view usual) const;

  // Between the names, and so between the cells. A space stands for tabs or spaces.
  char separator() const;
  void for_each_name(const std::function<void(std::string_view)>& visit) const;

 private:
  std::string_view line(size_t keyword) const;
  // What follows the keyword on its line.
  std::string_view argument(size_t keyword) const;

  const W3cDialect* dialect_;
  std::string_view text_;
};

}  // namespace tallyho::formats
