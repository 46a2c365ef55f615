#include "overview/tally.hpp"

#include "base/fail.hpp"
#include "overview/command_line.hpp"
#include "overview/head_survey.hpp"

namespace tallyho::overviews {
namespace {

std::string decimal_text(Decimal number) {
  std::array<char, kLongestDecimal> digits;
  return {digits.data(), number == kNoDecimal ? digits.data() : write_decimal(digits.data(), number)};
}

std::string cut_short(std::string key) {
  if (key.size() <= Leaders::kLongestKey) return key;
  // Not within a character of UTF-8.
  size_t size = Leaders::kLongestKey;
  while (size + 3 > Leaders::kLongestKey && (key[size] & 0xC0) == 0x80) --size;
  return key.replace(size, key.npos, "\u2026");
}

}  // namespace

Tally::Tally(Topic its_topic, Budget& budget)
    : topic(std::move(its_topic)),
      // A usual key is far shorter than the longest, and most tallies have only one list.
      charge_(budget, sizeof(Tally) + topic.query.order.top * Leaders::kLongestKey / 4),
      by_count_(topic.query.order.top),
      by_sum_(topic.query.order.top) {}

void Tally::add(std::string_view key, uint64_t count, Decimal sum) {
  total_ += count;
  if (stands_for_no_value(key)) {
    missing_ += count;
  } else {
    ++distinct_;
    if (topic.kind == Topic::Kind::field) range_.add(key, count);
  }
  if (key.empty()) {
    empty_ = count;
  } else {
    by_count_.offer(count, key, count);
  }
  if (topic.kind != Topic::Kind::sizes) return;
  by_sum_.offer(sum, key, count);
  if (sum == kDecimalLimit || (sum != kNoDecimal && __builtin_add_overflow(sum_, sum, &sum_))) {
    fail("the sum of ", quote(topic.query.measures[0].field), " reaches 10^20, which is too large");
  }
}

void Tally::add_time(int64_t time, uint64_t count) {
  if (!histogram_) histogram_.emplace(span_.value());
  histogram_->add(time, count);
  total_ += count;
}

std::vector<Overview::Part> Tally::parts(uint64_t records, std::string_view operands) {
  if (histogram_) return {histogram(records, operands)};
  const bool is_field = topic.kind == Topic::Kind::field;
  if (distinct_ == 0 && !is_field) return {};
  if (is_field) {  // It was not asked of the inputs that lack it.
    const uint64_t lacking = records - std::exchange(total_, records);
    missing_ += lacking;
    empty_ += lacking;
  }
  if (empty_ != 0) by_count_.offer(empty_, "", empty_);

  Query query = topic.query;
  query.measures.clear();
  Overview::Part part{.title = topic.title, .total = total_, .command = concat(command_for(query), operands)};
  part.facts = {{"distinct", concat(distinct_)}};
  if (is_field) part.facts.push_back({"missing", concat(missing_)});
  std::ranges::move(range_.facts(), std::back_inserter(part.facts));
  for (const Leaders::Leader& leader : by_count_.list()) {
    part.rows.push_back({leader.count, cut_short(leader.key)});
  }
  if (sum_ == 0) return {part};
  return {part, ranking_by_sum(operands)};
}

Overview::Part Tally::ranking_by_sum(std::string_view operands) const {
  Overview::Part part{.title = "bytes",
                      .total = total_,
                      .facts = {{"sum", decimal_text(sum_)}},
                      .command = concat(command_for(topic.query), operands)};
  for (const auto& [sum, key, count] : by_sum_.list()) {
    part.rows.push_back({count, cut_short(key), decimal_text(sum)});
  }
  return part;
}

Overview::Part Tally::histogram(uint64_t records, std::string_view operands) const {
  const auto [first, last] = span_.value();
  const Histogram& counts = histogram_.value();
  Overview::Part part{.title = concat("every ", counts.step()),
                      .is_histogram = true,
                      .total = total_,
                      .facts = {{"first", format_time(first)}, {"last", format_time(last)}},
                      .rows = counts.rows(),
                      .command = concat(command_for(topic.query, counts.step()), operands)};
  if (records > total_) part.facts.push_back({"missing", concat(records - total_)});
  return part;
}

}  // namespace tallyho::overviews
