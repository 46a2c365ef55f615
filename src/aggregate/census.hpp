#pragma once

#include "aggregate/table.hpp"

namespace tallyho::aggregate {

// What the counts in a table suggest about the input of which it has seen a part.
class Census {
 public:
  // `miss_rate`: how many keys the table turned away for each that it counted.
  Census(const Table& table, double miss_rate, Budget& budget);

  // Whether `n` keys stand out from chance, and from the others' tallies in a sketch of this many buckets.
  bool has_leaders(size_t n, size_t buckets) const;
  // Of the whole input. Where few keys repeat, it may be far too low.
  double estimated_keys() const;
  // That of the most frequent key, in all that were seen.
  double largest_share() const { return largest_ / (total_ * (1 + miss_rate_) + 1); }
  size_t mean_key_size() const { return key_bytes_ / std::max<size_t>(table_.size(), 1); }
  // The table must hold `n` keys, and the view is into it.
  std::string_view nth_smallest_key(size_t n) const;

 private:
  const Table& table_;
  double miss_rate_;
  Budget& budget_;
  double total_ = 0;
  double largest_ = 0;
  size_t key_bytes_ = 0;
  double seen_once_ = 0;
  double seen_twice_ = 0;
};

}  // namespace tallyho::aggregate
