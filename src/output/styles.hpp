// Parameters of the terminal's "select graphic rendition".
#pragma once

#include <string_view>

#include "base/fail.hpp"
#include "output/writer.hpp"

namespace tallyho::output {

constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kRed = "31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kCyan = "36";

// Shows what `put` writes in a style, which may be empty.
void put_styled(Writer& out, std::string_view style, const auto& put) {
  if (style.empty()) return put();
  out.put(concat("\033[", style, 'm'));
  put();
  out.put("\033[m");
}

}  // namespace tallyho::output
