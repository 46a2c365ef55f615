// The start of an input, from which its format is recognised.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "input/chunk.hpp"

namespace tallyho::formats {

// A format is recognised from the records in this much of an input, or from its first, if that is longer.
constexpr size_t kHeadSize = 16 * kKiB;

using input::HeadEnd;

struct Head {
  std::string_view text;  // Padded, and without a byte order mark.
  HeadEnd end = HeadEnd::end;
  std::optional<int64_t> changed;  // When the file last did, in Unix seconds. A pipe has none.
  unsigned depth = 0;              // The wrappers and headers that were taken from its lines.
  bool is_mixed = false;           // Its lines are from several programs, of which some write no times.

  bool whole() const { return end == HeadEnd::end; }

  // Whether it is worth waiting for more of a live input, if its lines so far will not do.
  bool may_grow() const { return end == HeadEnd::paused && text.size() <= kHeadSize; }

  // The whole lines within kHeadSize, or the first record if it is longer. They do not depend on how much
  // more has been read. Nothing if they have not all been read yet.
  std::optional<std::string_view> lines() const;
};

// Whole lines that were made from another head.
class OwnedHead : public Head {
 public:
  OwnedHead(std::string lines, const Head& source);
  OwnedHead(OwnedHead&&) = default;

 private:
  std::string bytes_;  // Too long to lie within the object, so a move leaves them in place.
};

// The first line that is not blank, without the space around it; empty if there is none.
std::string_view first_line_of(std::string_view lines);

}  // namespace tallyho::formats
