#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <mutex>

#include "tallyho/error.hpp"
#include "tallyho/options.hpp"

namespace tallyho {

// A run's line to its caller: progress goes out, and the request to stop comes in. Thread-safe.
class Monitor {
 public:
  // Whoever waits calls advance() this often.
  static constexpr std::chrono::milliseconds kLongestWait{50};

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
    if (abandoned_) std::rethrow_exception(cause_);
    if (!options_.on_progress) return;
    bytes_done_ += bytes;
    if (const std::unique_lock lock(reporting_, std::try_to_lock); lock) {
      options_.on_progress({phase_, bytes_done_, bytes_total_});
    }
  }

  // From now on advance() throws the exception that is being handled, so that no thread waits on in vain.
  void abandon() {
    const std::lock_guard lock(reporting_);
    if (!abandoned_) cause_ = std::current_exception();
    abandoned_ = true;
  }

  bool may_stop() const { return options_.stop.stop_possible(); }

 private:
  const Options& options_;
  std::mutex reporting_;
  Progress::Phase phase_ = Progress::Phase::reading;
  uint64_t bytes_total_ = 0;
  std::atomic<uint64_t> bytes_done_ = 0;
  std::atomic<bool> abandoned_ = false;
  std::exception_ptr cause_;
};

}  // namespace tallyho
