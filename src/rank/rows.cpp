#include "rank/rows.hpp"

#include <algorithm>

#include "values/key.hpp"
#include "values/time_buckets.hpp"
#include "values/unit_table.hpp"

namespace tallyho::rank {
namespace {

// Spells ranked entries out as rows, with rows of zeros in the gaps of a histogram.
class RowMaker final : public EntrySink {
 public:
  RowMaker(const Ordering& ordering, std::span<const std::string> units, RowSink& sink, Budget& budget)
      : ordering_(ordering),
        units_(units),
        sink_(sink),
        scratch_(budget),
        digits_(ordering.header().numbers.size()),
        numbers_(digits_.size()),
        keys_(ordering.header().keys.size()) {
    if (const auto span = ordering.gaps_to_fill()) buckets_.emplace(*span);
  }

  void add(const Entries& entries) override {
    for (size_t i = 0; i < entries.size(); ++i) {
      scratch_.clear();
      split_key(entries.keys[i], keys_, scratch_);
      if (ordering_.header().timed) {
        const int64_t bucket = time_of_field(keys_[0]);
        fill_gap_before(bucket);
        if (std::exchange(previous_bucket_, bucket) != bucket) time_ = format_time(bucket);
        keys_[0] = time_;
      }
      if (!ordering_.field_names().empty()) keys_[0] = ordering_.field_names().at(place_of_field(keys_[0]));
      send(entries[i]);
    }
  }

 private:
  void fill_gap_before(int64_t bucket) {
    constexpr size_t kWidestGap = 1000;
    if (!buckets_ || !previous_bucket_) return;
    const int64_t later = std::max(bucket, *previous_bucket_);
    std::vector<int64_t> gap;
    for (int64_t each = buckets_->next(std::min(bucket, *previous_bucket_)); each < later;
         each = buckets_->next(each)) {
      if (gap.size() == kWidestGap) return;
      gap.push_back(each);
    }
    if (ordering_.keys_descend()) std::ranges::reverse(gap);
    for (const int64_t each : gap) {
      keys_[0] = time_ = format_time(each);
      send({.count = 0});
    }
  }

  void send(const Entry& entry) {
    for (size_t column = 0; column < numbers_.size(); ++column) {
      const Decimal number = ordering_.number(entry, column);
      char* const start = digits_[column].data();
      char* const end = number == kNoDecimal      ? start
                        : units_[column] == kTime ? std::ranges::copy(format_exact_time(number), start).out
                                                  : write_decimal(start, number);
      numbers_[column] = {start, end};
    }
    sink_.row({entry.count, numbers_, keys_});
  }

  const Ordering& ordering_;
  std::span<const std::string> units_;
  RowSink& sink_;
  Arena scratch_;
  std::vector<std::array<char, std::max(kLongestDecimal, kLongestExactTime)>> digits_;
  std::vector<std::string_view> numbers_;
  std::vector<std::string_view> keys_;
  std::optional<TimeBuckets> buckets_;
  std::optional<int64_t> previous_bucket_;
  std::string time_;
};

}  // namespace

void send_rows(const std::function<void(EntrySink&)>& send, const Ordering& ordering, uint64_t total,
               RowSink& sink, Budget& budget, std::span<const std::string> units) {
  // The header waits for the first row, since the last merge may still fail.
  Header header = ordering.header();
  header.total = total;
  header.units.resize(header.numbers.size());
  for (size_t column = 0; column < header.units.size() && !units.empty(); ++column) {
    if (const std::optional<size_t> measure = ordering.measure_of(column)) {
      header.units[column] = ordering.measures().type(*measure).takes_test ? kRate : units[*measure];
    }
  }
  if (header.compared && header.units[0] == kTime) header.units[0] = kDuration;  // That is the change.
  bool begun = false;
  RowMaker rows(ordering, header.units, sink, budget);
  FunctionSink with_header([&](const Entries& entries) {
    if (!std::exchange(begun, true)) sink.begin(header);
    rows.add(entries);
  });
  send(with_header);
  if (!begun) sink.begin(header);
  sink.end();
}

}  // namespace tallyho::rank
