#include "overview/histogram.hpp"

#include "tallyho/units.hpp"

namespace tallyho::overviews {

Histogram::Histogram(TimeRange span) {
  constexpr size_t kMostBuckets = 25;
  for (const std::string_view step :
       {"1s", "2s", "5s",  "10s", "30s", "1m", "2m",  "5m",  "10m", "15m", "30m", "1h",  "2h",
        "3h", "6h", "12h", "1d",  "2d",  "1w", "1mo", "3mo", "1y",  "5y",  "10y", "100y"}) {
    step_ = step;
    buckets_ = TimeBuckets(parse_span(step));
    counts_.clear();
    int64_t start = buckets_.start(span.earliest);
    for (; start <= span.latest && counts_.size() < kMostBuckets; start = buckets_.next(start)) {
      counts_[start] = 0;
    }
    if (start > span.latest) return;
  }
}

std::vector<Overview::Row> Histogram::rows() const {
  std::vector<Overview::Row> rows;
  rows.reserve(counts_.size());
  for (const auto& [start, count] : counts_) rows.push_back({count, format_time(start)});
  return rows;
}

}  // namespace tallyho::overviews
