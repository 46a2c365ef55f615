#pragma once

#include <string_view>

#include "values/time.hpp"

namespace tallyho {

// The value of --since or --until: a time; a span back from `now`; today, yesterday or tomorrow, with or
// without a time of day; or that alone, which means today. Throws a usage error.
Instant parse_time_bound(std::string_view text, Instant now);

}  // namespace tallyho
