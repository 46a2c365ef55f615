// What this process may use of the machine.
#pragma once

#include <cstddef>
#include <string>

namespace tallyho::os {

// `root` is put before /proc and /sys, for tests.
size_t usable_memory(const std::string& root = "");
size_t usable_processors(const std::string& root = "");
size_t descriptor_limit();

}  // namespace tallyho::os
