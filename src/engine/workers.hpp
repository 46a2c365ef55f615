#pragma once

#include "base/monitor.hpp"
#include "os/threads.hpp"

namespace tallyho::engine {

// Calls `work` with the number of each thread. If one fails, the others stop at their next read.
void run_workers(os::System& system, Monitor& monitor, size_t threads, const auto& work) {
  os::run_in_parallel(system, threads, [&](size_t thread) {
    try {
      work(thread);
    } catch (...) {
      monitor.abandon();
      throw;
    }
  });
}

}  // namespace tallyho::engine
