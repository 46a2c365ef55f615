#pragma once

#include <string>

#include "tallyho/error.hpp"

namespace tallyho {

// The lines of a file, for Query::stop. It may be compressed or in UTF-16, as an input may.
TALLYHO_API std::string read_stop_list(const std::string& path);

}  // namespace tallyho
