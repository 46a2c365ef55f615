#include "base/fail.hpp"
#include "select/step.hpp"
#include "values/key.hpp"
#include "values/scanner.hpp"
#include "values/time_buckets.hpp"

namespace tallyho::select {
namespace {

// Why a text that spells a time gives none. To skip it would leave out some days of each month, or all
// summer.
std::string doubt_about(const SpeltTime& time, const TimeStyle& style) {
  if (time.date.in_order(style.order)) {
    return " names a zone that is not the local one, and such names are ambiguous; set TZ to the zone, as in "
           "TZ=America/Los_Angeles, or give --time-format with the name as plain text";
  }
  const char* const parts =
      time.date.year_may_be_first ? "the day, the month or the year" : "the day or the month";
  return concat(
      style.order == DateOrder::unknown ? concat(" is ambiguous: ", parts, " may come first")
                                        : " has its day and month in another order than the first dates",
      "; give the order with --time-format, in which %d is the day, %m the month, and %Y or %y the year");
}

void report_bad_time(std::string_view text, std::string_view record, BatchScope& scope) {
  const TimeStyle& style = scope.style.times;
  if (const std::optional<SpeltTime> time = spelt_time(text, style)) {
    scope.problems.stop(record, concat(quote(text), doubt_about(*time, style)));
    return;
  }
  ++scope.totals.skipped;
  ++scope.totals.times.unreadable;
  scope.problems.note(record, [&] {
    if (text.empty()) return std::string("the record has no time");
    if (style.format)
      return concat(quote(text), " is not a time in the format ", quote(style.format->text()));
    return concat(quote(text), " is not a time: expected ",
                  style.numbers == TimeNumbers::dates ? "a date like 2024, 20240131 or 2024-01-31"
                                                      : "ISO 8601, access-log or Unix time",
                  "; --time-format reads others");
  });
}

// Drops the records whose time is unreadable or out of bounds, and derives the column of time buckets.
class TimeStep final : public Step {
 public:
  explicit TimeStep(const StepTools& tools)
      : projection_(tools.projection),
        charge_(tools.budget, sizeof(TimeStep)),
        bucket_keys_(tools.budget, {Block::page_size()}) {
    if (projection_.every) buckets_.emplace(*projection_.every);
  }

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    if (scope.baseline && !buckets_) return;
    if (std::exchange(input_, scope.input) != scope.input) reader_ = TimeReader(scope.style.times);

    const Column& texts = batch[*projection_.time];
    const bool is_bounded = !scope.baseline && (projection_.since || projection_.until);
    const Instant since = projection_.since.value_or(Instant{INT64_MIN});
    const Instant until = projection_.until.value_or(Instant{INT64_MAX});
    std::array<int64_t, kBatchSize> seconds;
    size_t kept = 0;
    TimeRange removed{INT64_MAX, INT64_MIN};
    Totals& totals = scope.totals;
    filter(batch, scope, totals.times, &texts, [&](size_t row) {
      const std::optional<Instant> time = reader_.read(texts[row]);
      if (!time) [[unlikely]] {
        report_bad_time(texts[row], batch.parsed.records[row], scope);
        return false;
      }
      if (is_bounded && (*time < since || *time >= until)) {
        removed = {std::min(removed.earliest, time->seconds), std::max(removed.latest, time->seconds)};
        return false;
      }
      seconds[kept++] = time->seconds;
      return true;
    });
    if (removed.earliest <= removed.latest) widen(totals.times_removed, removed);
    totals.times.readable = totals.times.tested - totals.times.unreadable;
    if (buckets_) fill_buckets({seconds.data(), kept}, batch[projection_.keys[0]]);
  }

 private:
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
  size_t input_ = SIZE_MAX;  // That whose style the reader has.
  TimeReader reader_;
  std::optional<TimeBuckets> buckets_;
  Arena bucket_keys_;
};

}  // namespace

std::unique_ptr<Step> make_time_step(const StepTools& tools) {
  return tools.projection.time ? std::make_unique<TimeStep>(tools) : nullptr;
}

}  // namespace tallyho::select
