#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rank/ordering.hpp"
#include "values/time_buckets.hpp"

namespace tallyho::rank {

// Spells ranked entries out as rows, with rows of zeros in the gaps of a histogram.
class RowMaker final : public EntrySink {
 public:
  RowMaker(const Ordering& ordering, RowSink& sink, Budget& budget);
  void add(const Entries& entries) override;

 private:
  void fill_gap_before(int64_t bucket);
  void send(const Entry& entry);

  const Ordering& ordering_;
  RowSink& sink_;
  Arena scratch_;
  std::vector<std::array<char, kLongestDecimal>> digits_;
  std::vector<std::string_view> numbers_;
  std::vector<std::string_view> keys_;
  std::optional<TimeBuckets> buckets_;
  std::optional<int64_t> previous_bucket_;
  std::string time_;
};

}  // namespace tallyho::rank
