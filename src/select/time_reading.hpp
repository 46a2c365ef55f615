// Reads a column of times, for whichever input a batch comes from.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "batch/column_batch.hpp"
#include "memory/budget.hpp"
#include "values/time.hpp"

namespace tallyho::select {

class TimeReading {
 public:
  explicit TimeReading(Budget& budget) : charge_(budget, sizeof(TimeReading)) {}

  // Before each batch.
  void start(size_t input, const TimeStyle& style);

  std::optional<Instant> read(std::string_view padded) { return reader_.read(padded); }

  // For a text that read() refused. Ends the run if it could mean several times, since to skip it would leave
  // out some days of each month, or all summer.
  bool stop_if_ambiguous(std::string_view text, std::string_view record, Problems& problems) const;
  // What to report of any other.
  std::string why_no_time(std::string_view text) const;

 private:
  Charge charge_;
  size_t input_ = SIZE_MAX;  // That whose style the reader has.
  int64_t hour_ = 0;         // In which the reader was made, if its years depend on the clock.
  TimeReader reader_;
};

}  // namespace tallyho::select
