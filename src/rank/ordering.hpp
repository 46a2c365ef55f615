#pragma once

#include <optional>
#include <string>
#include <vector>

#include "aggregate/measures.hpp"
#include "tallyho/result.hpp"

namespace tallyho::rank {

bool is_column_of_comparison(std::string_view name);

// A result's columns, and the order of its rows. It reads final entries, which have its layout().
class Ordering {
 public:
  // `key_names` has the group first, and `field_names` are those of --each. Throws a usage error for a column
  // to sort by that does not exist.
  Ordering(const Query& query, const aggregate::Measures& measures, std::vector<std::string> key_names,
           bool has_key, std::vector<std::string> field_names = {});

  const Header& header() const { return header_; }
  const aggregate::Measures& measures() const { return measures_; }
  bool has_surprise() const { return columns_.back().term == Term::surprise; }
  // The measures' final layout, and then the surprise, if there is one.
  const StateLayout& layout() const { return layout_; }
  // That which picks the rows of a shard that could be shown. Surprise depends on the totals of all shards,
  // so with it any row could.
  Ordering for_leaders() const;

  // Whether the first key field is a group, within which the rest ranks.
  bool has_groups() const { return has_groups_; }
  // Under --each, the names of the groups, whose key field is a place among these.
  const std::vector<std::string>& field_names() const { return field_names_; }
  // In each group.
  uint64_t top() const { return top_; }
  bool keys_descend() const { return keys_descend_; }
  // Whether rows go by count, highest first, so that a lower count than the Nth's settles it.
  bool is_by_highest_count() const;
  // The span of the time buckets, if their gaps are to be filled.
  std::optional<std::chrono::seconds> gaps_to_fill() const { return gaps_to_fill_; }
  uint64_t min_count() const { return min_count_; }

  bool is_frequent_enough(const Entry& entry) const;
  // Fails if a number of the entry is too large, whether or not its row would be shown.
  void check(const Entry& entry) const;
  // kNoDecimal where there is none.
  Decimal number(const Entry& entry, size_t column) const { return evaluate(entry, columns_[column]); }
  // Nothing for a column of counts.
  std::optional<size_t> measure_of(size_t column) const { return columns_[column].measure; }
  // Lower ranks come first, and kUnranked last. All are 0 when rows go by key.
  Decimal rank(const Entry& entry) const;
  static constexpr Decimal kUnranked = kDecimalLimit;

 private:
  enum class Term : uint8_t { current, baseline, change, surprise };

  struct Column {
    std::optional<size_t> measure;  // The count, if none.
    Term term = Term::current;
  };

  Decimal evaluate(const Entry& entry, const Column& column) const;
  bool leads_the_key(const std::string& name) const;
  void choose_rank_column(const std::string& name);

  const aggregate::Measures& measures_;
  StateLayout layout_;
  Header header_;
  std::vector<std::string> field_names_;
  std::vector<Column> columns_;
  std::optional<Column> ranked_by_;
  bool reverse_;
  bool has_groups_ = false;
  bool keys_descend_ = false;
  uint64_t top_;
  uint64_t min_count_;
  std::optional<std::chrono::seconds> gaps_to_fill_;
};

}  // namespace tallyho::rank
