// When records arrived, and whether they still count.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "input/feed.hpp"
#include "tallyho/query.hpp"
#include "values/time.hpp"

namespace tallyho::live {

// Records that arrive in one slice of time leave the window together. Slice 0 begins with the run.
using Slice = int64_t;
// For those that never leave.
constexpr Slice kLastingSlice = INT64_MAX;

class Window {
 public:
  // Without a span, every record lasts.
  explicit Window(std::optional<std::chrono::seconds> span);

  Slice current() const;
  // The first slice that still counts.
  Slice oldest() const;

  // The records of a file that end by this offset in its text, and after those of the stretch before.
  struct Stretch {
    uint64_t end = 0;
    Slice slice = 0;
  };

  // When the records arrived that a file holds already: each at the latest time that it or one before it
  // gives, and no later than the file last changed. Empty for a pipe.
  std::vector<Stretch> date_backlog(const Query& query, const Input& input, const input::ReadPlan& plan,
                                    Budget& budget, Monitor& monitor) const;

 private:
  class Dater;
  static constexpr Slice kSlices = 50;

  Slice slice_of(Instant past) const;

  std::optional<std::chrono::milliseconds> slice_length_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Instant start_time_ = Instant::now();
};

}  // namespace tallyho::live
