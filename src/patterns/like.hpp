// Tests messages against a pattern as it was printed, and cuts out what its wildcards stand for.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tallyho::patterns {

// A wildcard matches any text, and as little as it can. White space matches any run of white space, and none
// counts at either end. An ellipsis, which a table leaves in a long row, matches any text too, but is no
// wildcard. The time is at most the product of the two lengths, since no choice is ever taken back.
// Immutable.
class Like {
 public:
  explicit Like(std::string_view pattern);

  size_t wildcards() const { return wildcards_; }

  // If the padded message fits, `captures` gets a part of it for each wildcard.
  bool fits(std::string_view message, std::span<std::string_view> captures) const;

 private:
  // The text up to a wildcard or an ellipsis, or up to the end.
  struct Segment {
    std::string text;  // With single spaces.
    bool follows_wildcard = false;
  };

  std::vector<Segment> segments_;
  size_t wildcards_ = 0;
};

}  // namespace tallyho::patterns
