#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>

#include "tallyho/options.hpp"

namespace tallyho::cli {

// One line on standard error that shows how a long run is going, where that is a terminal. Thread-safe.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { finish(); }

  // The options, reporting here if there is a terminal to show it on.
  Options attach(Options options);
  // Erases the line for good.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void update(const Progress& progress);

  std::mutex mutex_;
  Progress latest_;
  Clock::time_point phase_start_ = Clock::now();
  Clock::time_point next_draw_ = phase_start_ + std::chrono::seconds(1);
  bool drawn_ = false;
};

}  // namespace tallyho::cli
