// The start of an input, from which its format is recognised.
#pragma once

#include <cstdint>
#include <optional>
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

  bool whole() const { return end == HeadEnd::end; }

  // The whole lines within kHeadSize, or the first record if it is longer. They do not depend on how much
  // more has been read. Nothing if they have not all been read yet.
  std::optional<std::string_view> lines() const;
};

// The first line that is not blank, without the space around it; empty if there is none.
std::string_view first_line_of(std::string_view lines);

}  // namespace tallyho::formats
