// The ways to say which zone a time is in.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "values/local_zone.hpp"
#include "values/scanner.hpp"

namespace tallyho {

// An offset, or else an abbreviation, or neither.
struct WrittenZone {
  std::optional<int32_t> offset;
  ZoneName name;
};

// Where a time stands. In a line, what follows the clock may as well be the first word of a message.
enum class TimePlace : uint8_t { alone, in_line };

// Takes the zone, if one follows the clock that the text starts behind: Z, UTC, +01:00, GMT+1, PST, Go's
// "+0100 CET" or Java's "+01:00[Europe/Paris]".
WrittenZone scan_zone(Scanner& text, TimePlace place);

}  // namespace tallyho
