// Spans and sizes as people write them. A bad one throws an Error of the kind `usage`.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "tallyho/error.hpp"

namespace tallyho {

// "30s", "30m", "2h", "7d", "1w" or "1h30m"; at least one second. "3mo" and "1y" give multiples of
// std::chrono::months.
TALLYHO_API std::chrono::seconds parse_span(std::string_view text);

// "1M", "512MiB", "1.5G" in powers of 1,024, or "25%" of the available memory.
TALLYHO_API size_t parse_size(std::string_view text);

}  // namespace tallyho
