#include "rank/ordering.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "values/scanner.hpp"

namespace tallyho::rank {
namespace {

using aggregate::Side;

std::string column_name(const Measure& measure) {
  const MeasureType& type = type_of(measure.kind);
  return concat(type.prefix, measure.percent, '_', type.takes_test ? measure.field : unquoted(measure.field));
}

}  // namespace

bool is_column_of_comparison(std::string_view name) {
  return name == "change" || name == "before" || name == "surprise";
}

Ordering::Ordering(const Query& query, const aggregate::Measures& measures,
                   std::vector<std::string> key_names, bool has_key, std::vector<std::string> field_names)
    : measures_(measures),
      layout_(measures.final_layout()),
      field_names_(std::move(field_names)),
      reverse_(query.order.reverse),
      top_(query.order.top),
      min_count_(query.order.min_count) {
  header_.keys = std::move(key_names);
  header_.timed = query.every.has_value();
  header_.grouped = header_.timed || !query.per.empty() || query.each;
  if (query.each && query.split == Split::none && query.ngrams == 0) header_.repeats = field_names_.size();
  header_.compared = measures.is_compared();
  if (header_.compared && header_.timed) {
    fail_usage(query.vs_before.empty() ? "--vs" : "--vs-before",
               " cannot compare the buckets of --every, whose times differ");
  }

  if (header_.compared) {
    const std::optional<size_t> measure = measures.size() == 0 ? std::nullopt : std::optional<size_t>(0);
    header_.numbers = {"change", measure ? column_name(query.measures[0]) : "count", "before"};
    columns_ = {{measure, Term::change}, {measure, Term::current}, {measure, Term::baseline}};
    if (query.order.sort == "surprise") {
      header_.numbers.emplace_back("surprise");
      columns_.push_back({.term = Term::surprise});
      layout_ = layout_.with_words(sizeof(Decimal) / sizeof(uint64_t));
    }
  } else {
    header_.numbers = {"count"};
    columns_ = {{}};
    for (size_t measure = 0; measure < measures.size(); ++measure) {
      header_.numbers.push_back(column_name(query.measures[measure]));
      columns_.push_back({measure});
    }
  }

  // Groups without a key are a row each: all of them in order, unless the user asks to have them ranked.
  const bool lists_groups = header_.grouped && !has_key;
  has_groups_ = header_.grouped && has_key;
  choose_rank_column(lists_groups && query.order.sort.empty() ? "key" : query.order.sort);
  keys_descend_ = reverse_ && !ranked_by_;
  if (lists_groups && !ranked_by_) {
    top_ = Order::kAll;
    if (min_count_ == 0) gaps_to_fill_ = query.every;
  }
}

Ordering Ordering::for_leaders() const {
  if (!has_surprise()) return *this;
  Ordering all = *this;
  all.layout_ = measures_.final_layout();
  all.columns_.pop_back();
  all.ranked_by_.reset();
  all.top_ = Order::kAll;
  all.min_count_ = 0;
  return all;
}

// To sort by this column is to sort by key.
bool Ordering::leads_the_key(const std::string& name) const {
  const size_t first = has_groups_ ? 1 : 0;
  return first < header_.keys.size() && name == header_.keys[first];
}

void Ordering::choose_rank_column(const std::string& name) {
  const auto named = std::ranges::find(header_.numbers, name);
  if (name.empty()) {
    header_.sorted_by = header_.compared || measures_.size() == 0 ? 0 : 1;
  } else if (named != header_.numbers.end()) {
    header_.sorted_by = static_cast<size_t>(named - header_.numbers.begin());
  } else if (name == "count") {
    ranked_by_ = Column{};
  } else if (name != "key" && !leads_the_key(name)) {
    if (is_column_of_comparison(name)) {
      fail_usage("cannot sort by ", quote(name), " without --vs or --vs-before");
    }
    std::string choices;
    for (const std::string& column : header_.numbers) choices += column + ", ";
    fail_usage("cannot sort by ", quote(name), ": expected ", choices, header_.compared ? "surprise, " : "",
               "or key");
  }
  if (header_.sorted_by) ranked_by_ = columns_[*header_.sorted_by];
}

bool Ordering::is_by_highest_count() const {
  return ranked_by_ && !ranked_by_->measure && !header_.compared && !reverse_ && !has_groups_;
}

bool Ordering::is_frequent_enough(const Entry& entry) const {
  return entry.count >= min_count_ ||
         (header_.compared && measures_.count(entry, Side::baseline) >= min_count_);
}

Decimal Ordering::evaluate(const Entry& entry, const Column& column) const {
  if (column.term == Term::surprise) {
    return load<Decimal>(static_cast<const char*>(entry.state) +
                         measures_.final_layout().words() * sizeof(uint64_t));
  }
  const auto on = [&](Side side) {
    return column.measure ? measures_.value(entry, *column.measure, side)
                          : measures_.count(entry, side) * kDecimalOne;
  };
  if (column.term != Term::change) return on(column.term == Term::current ? Side::current : Side::baseline);
  const Decimal current = on(Side::current);
  const Decimal before = on(Side::baseline);
  if (current == kNoDecimal || before == kNoDecimal) return kNoDecimal;
  Decimal change = 0;
  const bool too_large = __builtin_sub_overflow(current, before, &change) || change <= kNoDecimal;
  return too_large ? kDecimalLimit : std::min(change, kDecimalLimit);
}

void Ordering::check(const Entry& entry) const {
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (number(entry, column) == kDecimalLimit) {
      // A key of several fields, or a time, is encoded.
      const bool is_text = header_.keys.size() == 1 && !header_.timed;
      fail(header_.numbers[column], " reaches 10^20", is_text ? " for the key " + quote(entry.key) : "",
           ", which is too large");
    }
  }
}

Decimal Ordering::rank(const Entry& entry) const {
  if (!ranked_by_) return 0;
  const Decimal value = evaluate(entry, *ranked_by_);
  if (value == kNoDecimal) return kUnranked;
  return reverse_ ? value : -value;
}

}  // namespace tallyho::rank
