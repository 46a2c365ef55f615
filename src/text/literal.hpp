#pragma once

#include <cstddef>
#include <string_view>

namespace tallyho::text {

// As padded.find(literal, from), for a literal that is not empty.
size_t find_literal(std::string_view padded, std::string_view literal, size_t from);

// The number of places at which three bytes occur in padded text.
size_t count_literal(std::string_view padded, const char (&bytes)[4]);

// Searches parts of one padded text, in order. One search passes over all the parts that lack the literal.
class LiteralSweep {
 public:
  LiteralSweep(std::string_view text, std::string_view literal)
      : text_(text), literal_(literal), found_(find_literal(text, literal, 0)) {}

  bool occurs_in(std::string_view part) {
    const auto start = static_cast<size_t>(part.data() - text_.data());
    if (found_ < start) found_ = find_literal(text_, literal_, start);
    return found_ != std::string_view::npos && found_ + literal_.size() <= start + part.size();
  }

 private:
  std::string_view text_;
  std::string_view literal_;
  size_t found_;
};

}  // namespace tallyho::text
