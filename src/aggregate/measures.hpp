// How a query's measures are kept in entries.
//
// Sums, extremes and means live in the state. Percentiles and distinct counts need every value, so they count
// (key, value) pairs as entries of their own; see pairs.hpp. Against a baseline, a state is that of the
// inputs, that of the baseline, and the baseline's count. A final state adds what the pairs came to.
#pragma once

#include <span>
#include <vector>

#include "aggregate/entries.hpp"
#include "tallyho/query.hpp"
#include "values/decimal.hpp"

namespace tallyho::aggregate {

enum class Side : uint8_t { current, baseline };

class Measures {
 public:
  static constexpr size_t kMost = StateLayout::kMostWords / 4;  // A mean, the largest, takes four words.

  // The pairs of one field. All of its percentiles share them.
  struct PairColumn {
    bool is_distinct = false;
    std::vector<size_t> measures;
  };

  // Throws a usage error for more measures than a state can hold, or than can be compared.
  Measures(std::span<const Measure> measures, bool compared);

  size_t size() const { return places_.size(); }
  bool is_compared() const { return compared_; }
  const std::vector<PairColumn>& pair_columns() const { return pair_columns_; }
  bool has_pairs() const { return !pair_columns_.empty(); }

  const StateLayout& side_layout() const { return side_layout_; }
  const StateLayout& layout() const { return layout_; }
  const StateLayout& final_layout() const { return final_layout_; }

  // Sets a measure's part of a side's state to that of one value, or of none. Pair measures have no part.
  void record(size_t measure, Decimal value, uint64_t* state) const;
  // Makes a state of layout() from an entry of one side. A baseline's count goes into it too.
  void place_on_side(const Entry& entry, Side side, uint64_t* state) const;

  // Which of `values` sorted values a percentile is, counted from 1.
  uint64_t percentile_rank(size_t measure, uint64_t values) const;
  void set_percentile(size_t measure, Side side, Decimal value, uint64_t* final_state) const;
  void add_distinct(size_t measure, Side side, uint64_t values, uint64_t* final_state) const;

  uint64_t count(const Entry& entry, Side side) const;
  // Of a final entry. kNoDecimal where there were no values, and kDecimalLimit where it is too large.
  Decimal value(const Entry& entry, size_t measure, Side side) const;

 private:
  struct Place {
    Measure::Kind kind;
    size_t word;  // In a side's state, or among a side's results of pairs.
    Decimal percent;
  };

  size_t word_of(size_t measure, Side side) const;

  bool compared_;
  std::vector<Place> places_;
  std::vector<PairColumn> pair_columns_;
  size_t result_words_ = 0;
  StateLayout side_layout_;
  StateLayout layout_;
  StateLayout final_layout_;
};

}  // namespace tallyho::aggregate
