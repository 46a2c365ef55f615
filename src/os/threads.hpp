#pragma once

#include <cstddef>
#include <functional>

#include "os/system.hpp"

namespace tallyho::os {

// A default stack would count 8 MiB against a limit on data.
constexpr size_t kThreadStackSize = size_t{256} << 10;

// Runs task(0) to task(count - 1) at once, one of them on this thread, and rethrows the first exception
// when all have returned. Tasks for which no thread can be started run later, so none may wait for another
// to begin.
void run_in_parallel(System& system, size_t count, const std::function<void(size_t)>& task);

}  // namespace tallyho::os
