#pragma once

#include <string>

#include "os/system.hpp"
#include "tallyho/saved.hpp"

namespace tallyho::engine {

// Whether saving will replace this file of a folder. It is then no input, or each run would count the one
// before again. Fails if the file is not a saved result.
bool is_own_output(const std::string& path, const Destination& destination, os::System& system);

}  // namespace tallyho::engine
