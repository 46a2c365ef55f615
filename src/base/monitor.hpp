#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "tallyho/error.hpp"
#include "tallyho/options.hpp"

namespace tallyho {

// A run's line to its caller: progress goes out, and the request to stop comes in. Thread-safe.
class Monitor {
 public:
  explicit Monitor(const Options& options) : options_(options) {}

  // Not while workers run.
  void begin(Progress::Phase phase, uint64_t bytes_total) {
    phase_ = phase;
    bytes_total_ = bytes_total;
    bytes_done_ = 0;
  }

  // Throws if the run is to stop, so every long loop calls it.
  void advance(uint64_t bytes) {
    if (options_.stop.stop_requested()) throw Error(Error::Kind::cancelled, "cancelled");
    if (!options_.on_progress) return;
    bytes_done_ += bytes;
    if (const std::unique_lock lock(reporting_, std::try_to_lock); lock) {
      options_.on_progress({phase_, bytes_done_, bytes_total_});
    }
  }

  bool may_stop() const { return options_.stop.stop_possible(); }

 private:
  const Options& options_;
  std::mutex reporting_;
  Progress::Phase phase_ = Progress::Phase::reading;
  uint64_t bytes_total_ = 0;
  std::atomic<uint64_t> bytes_done_ = 0;
};

}  // namespace tallyho
