#include "select/step.hpp"
#include "select/time_reading.hpp"
#include "values/key.hpp"
#include "values/time_buckets.hpp"

namespace tallyho::select {
namespace {

// Drops the records whose time is unreadable or out of bounds, and derives the columns of time buckets and of
// sides.
class TimeStep final : public Step {
 public:
  explicit TimeStep(const StepTools& tools)
      : projection_(tools.projection),
        charge_(tools.budget, sizeof(TimeStep) - sizeof(TimeReading)),
        times_(tools.budget),
        bucket_keys_(tools.budget, {Block::page_size()}) {
    if (projection_.every) buckets_.emplace(*projection_.every);
  }

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    if (scope.baseline && !buckets_) return;
    times_.start(scope.input, scope.style.times);

    const Column& texts = batch[*projection_.time];
    const bool is_bounded = !scope.baseline && (projection_.since || projection_.until);
    const Instant since = projection_.since.value_or(Instant{INT64_MIN});
    const Instant until = projection_.until.value_or(Instant{INT64_MAX});
    std::array<int64_t, kBatchSize> seconds;
    size_t kept = 0;
    TimeRange removed{INT64_MAX, INT64_MIN};
    Totals& totals = scope.totals;
    Column* const marks = projection_.split ? &batch[projection_.texts[projection_.split->marks]] : nullptr;
    filter(batch, scope, totals.times, &texts, [&](size_t row) {
      const std::optional<Instant> time = times_.read(texts[row]);
      if (!time) [[unlikely]] {
        report_bad_time(texts[row], batch.parsed.records[row], scope);
        return false;
      }
      if (is_bounded && (*time < since || *time >= until)) {
        removed = {std::min(removed.earliest, time->seconds), std::max(removed.latest, time->seconds)};
        return false;
      }
      if (marks != nullptr) (*marks)[row] = mark_side(*time, totals.split);
      seconds[kept++] = time->seconds;
      return true;
    });
    if (removed.earliest <= removed.latest) widen(totals.times_removed, removed);
    totals.times.readable = totals.times.tested - totals.times.unreadable;
    if (buckets_) fill_buckets({seconds.data(), kept}, batch[projection_.keys[0]]);
  }

 private:
  void report_bad_time(std::string_view text, std::string_view record, BatchScope& scope) const {
    if (times_.stop_if_ambiguous(text, record, scope.problems)) return;
    ++scope.totals.skipped;
    ++scope.totals.times.unreadable;
    scope.problems.note(record, [&] { return times_.why_no_time(text); });
  }

  std::string_view mark_side(Instant time, TimeSplit& totals) const {
    const size_t before = time < projection_.split->time ? 1 : 0;
    totals.before += before;
    widen(totals.times, {time.seconds, time.seconds});
    return {kZeros.data(), before};
  }

  void fill_buckets(std::span<const int64_t> seconds, Column& keys) {
    bucket_keys_.clear();
    for (size_t row = 0; row < seconds.size();) {
      const int64_t start = buckets_->start(seconds[row]);
      const std::string_view key = time_field(start, bucket_keys_);
      do {
        keys[row++] = key;
      } while (row < seconds.size() && buckets_->start(seconds[row]) == start);
    }
  }

  const Projection& projection_;
  Charge charge_;
  TimeReading times_;
  std::optional<TimeBuckets> buckets_;
  Arena bucket_keys_;
};

}  // namespace

std::unique_ptr<Step> make_time_step(const StepTools& tools) {
  return tools.projection.time ? std::make_unique<TimeStep>(tools) : nullptr;
}

}  // namespace tallyho::select
