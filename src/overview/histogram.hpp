#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "batch/totals.hpp"
#include "tallyho/overview.hpp"
#include "values/time_buckets.hpp"

namespace tallyho::overviews {

// Counts by spans of the local clock, at the shortest usual step that gives no more rows than fit a screen.
class Histogram {
 public:
  explicit Histogram(TimeRange span);

  // As --every takes it.
  std::string_view step() const { return step_; }
  void add(int64_t time, uint64_t count) { counts_[buckets_.start(time)] += count; }
  std::vector<Overview::Row> rows() const;

 private:
  std::string_view step_;
  TimeBuckets buckets_{std::chrono::seconds(1)};
  std::map<int64_t, uint64_t> counts_;
};

}  // namespace tallyho::overviews
