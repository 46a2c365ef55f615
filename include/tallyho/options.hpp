#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

namespace tallyho {

enum class Strategy { automatic, hash, partition, sort };

struct Progress {
  enum class Phase { reading, recounting, merging, ordering };

  Phase phase = Phase::reading;
  uint64_t bytes_done = 0;   // In this phase.
  uint64_t bytes_total = 0;  // 0 where unknown, as on a pipe.
};

// How a run may use the machine. Nothing here changes the answer.
struct Options {
  static constexpr size_t kSmallestMemory = size_t{1} << 20;

  size_t memory = 0;  // In bytes. 0 is half of what is available.
  Strategy strategy = Strategy::automatic;
  std::string temp_dir;  // Empty is $TMPDIR, else /var/tmp.
  unsigned threads = 0;  // At most this many. 0 is one for each processor.

  std::stop_token stop;                              // Ends the run with Error::Kind::cancelled.
  std::function<void(const Progress&)> on_progress;  // Called often, from any thread, one call at a time.
};

}  // namespace tallyho
