#pragma once

#include <optional>
#include <vector>

#include "aggregate/entries.hpp"
#include "overview/histogram.hpp"
#include "overview/leaders.hpp"
#include "overview/value_range.hpp"

namespace tallyho::overviews {

// Makes the parts of the page out of a topic's entries, which come once for each key, in any order.
class Tally {
 public:
  Tally(Topic its_topic, Budget& budget);
  Tally(Tally&&) = delete;

  void add(std::string_view key, uint64_t count, Decimal sum = kNoDecimal);

  // Times come twice, since the step depends on the first and the last.
  void note_time(int64_t time) { widen(span_, {time, time}); }
  void add_time(int64_t time, uint64_t count);

  // `records` are those of the section, and `operands` end each command. None if there is nothing to tell.
  std::vector<Overview::Part> parts(uint64_t records, std::string_view operands);

  Topic topic;

 private:
  Overview::Part histogram(uint64_t records, std::string_view operands) const;
  Overview::Part ranking_by_sum(std::string_view operands) const;

  Charge charge_;
  uint64_t total_ = 0;
  uint64_t missing_ = 0;
  uint64_t empty_ = 0;     // Of those, with the empty key.
  uint64_t distinct_ = 0;  // Without the missing.
  Decimal sum_ = 0;
  Leaders by_count_;
  Leaders by_sum_;
  ValueRange range_{topic};
  std::optional<TimeRange> span_;
  std::optional<Histogram> histogram_;
};

}  // namespace tallyho::overviews
