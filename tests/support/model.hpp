// What a query must answer, worked out in the plainest way.
#pragma once

#include <cmath>
#include <cstdlib>
#include <ctime>
#include <map>
#include <optional>
#include <set>

#include "support/runs.hpp"
#include "values/decimal.hpp"

namespace tallyho::testing {

// Its line has these as the fields 1 to 5, between '|'. With a time of 0, the line is the key alone.
struct Record {
  std::string key;
  std::string group;
  std::optional<Decimal> number;
  std::string text;
  int64_t time = 0;
};
using Records = std::vector<Record>;

inline std::string decimal_text(std::optional<Decimal> number) {
  std::array<char, kLongestDecimal> digits{};
  return {digits.data(), number ? write_decimal(digits.data(), *number) : digits.data()};
}

inline std::string line_of(const Record& record) {
  if (record.time == 0) return record.key;
  return concat(record.key, '|', record.group, '|', decimal_text(record.number), '|', record.text, '|',
                record.time);
}

inline std::string text_of(std::span<const Record> records) {
  std::string text;
  for (const Record& record : records) text.append(line_of(record)) += '\n';
  return text;
}

// Keys and groups are the fields 1 and 2, numbers are field 3, and distinct values are field 4.
class Model {
 public:
  Model(const Query& query, const Records& records, const Records& baseline = {})
      : query_(query), compared_(!baseline.empty() || !query.vs_before.empty()) {
    setenv("TZ", "UTC", 1);
    const int64_t split = query.vs_before.empty() ? 0 : std::stoll(query.vs_before);
    for (const Record& record : records) {
      cells_[key_of(record)][record.time < split ? 1 : 0].push_back(&record);
    }
    for (const Record& record : baseline) cells_[key_of(record)][1].push_back(&record);
    if (query.every && !has_key() && by_key()) {
      const auto times = std::ranges::minmax(records, {}, &Record::time);
      for (int64_t time = times.min.time; time < times.max.time; time += query.every->count()) {
        cells_[{bucket_of(time)}];
      }
    }
  }

  // Without the baseline.
  size_t total() const {
    size_t total = 0;
    for (const auto& [key, cell] : cells_) total += cell[0].size();
    return total;
  }

  Rows rows() const {
    const bool ranks_in_groups = has_group() && has_key();
    std::map<std::string, Sizes> sizes;
    for (const auto& [key, cell] : cells_) {
      for (const size_t side : {0, 1}) sizes[ranks_in_groups ? key[0] : ""][side] += cell[side].size();
    }
    std::map<std::string, std::vector<Line>> groups;
    for (const auto& [key, cell] : cells_) {
      if (std::max(cell[0].size(), cell[1].size()) < query_.order.min_count) continue;
      const std::string group = ranks_in_groups ? key[0] : "";
      groups[group].push_back(line_for(key, cell, sizes[group]));
    }
    const uint64_t top = has_group() && !has_key() && by_key() ? Order::kAll : query_.order.top;
    Rows rows;
    for (auto& [group, lines] : groups) {
      if (by_key() && query_.order.reverse) std::ranges::reverse(lines);
      if (!by_key()) std::ranges::stable_sort(lines, {}, &Line::rank);
      for (size_t i = 0; i < lines.size() && i < top; ++i) rows.push_back(lines[i].text);
    }
    return rows;
  }

 private:
  using Key = std::vector<std::string>;
  using Side = std::vector<const Record*>;
  using Cell = std::array<Side, 2>;
  using Sizes = std::array<long double, 2>;
  using Number = std::optional<Decimal>;

  struct Line {
    Decimal rank;
    std::string text;
  };

  bool has_group() const { return query_.every || !query_.per.empty(); }
  bool has_key() const { return !query_.keys.empty() || (query_.measures.empty() && !query_.every); }
  bool by_key() const {
    return query_.order.sort == "key" || (query_.order.sort.empty() && has_group() && !has_key());
  }

  std::string bucket_of(int64_t time) const {
    const time_t start = time - time % query_.every->count();
    std::array<char, 32> text{};
    return {text.data(), strftime(text.data(), text.size(), "%FT%T+00:00", gmtime(&start))};
  }

  Key key_of(const Record& record) const {
    Key key;
    if (has_group()) key.push_back(query_.every ? bucket_of(record.time) : record.group);
    for (const Field& field : query_.keys) key.push_back(field == "1" ? record.key : record.group);
    if (query_.keys.empty() && has_key()) key.push_back(line_of(record));
    return key;
  }

  static Decimal rounded_mean(Decimal sum, Decimal count) {
    constexpr Decimal kMillionth = kDecimalOne / 1'000'000;
    if (sum < 0) return -rounded_mean(-sum, count);
    const Decimal unit = count * kMillionth;
    const bool up = 2 * (sum % unit) > unit || (2 * (sum % unit) == unit && sum / unit % 2 == 1);
    return (sum / unit + (up ? 1 : 0)) * kMillionth;
  }

  // Its test is "3>0" or "4=1".
  static Number rate(const Measure& measure, const Side& side) {
    if (side.empty()) return std::nullopt;
    const auto passes = [&](const Record* record) {
      return measure.field == "3>0" ? record->number > 0 : record->text == "1";
    };
    return rounded_mean(std::ranges::count_if(side, passes) * kDecimalOne, side.size());
  }

  // From the entropies of the table's cells and of its margins.
  static Decimal surprise(const Cell& cell, Sizes all) {
    const auto x_log_x = [](long double x) { return x == 0 ? 0 : x * std::log(x); };
    const long double now = cell[0].size();
    const long double before = cell[1].size();
    const long double half = x_log_x(now) + x_log_x(before) + x_log_x(all[0] - now) +
                             x_log_x(all[1] - before) + x_log_x(all[0] + all[1]) - x_log_x(all[0]) -
                             x_log_x(all[1]) - x_log_x(now + before) -
                             x_log_x(all[0] + all[1] - now - before);
    return Decimal{std::llround(2000 * half)} * (kDecimalOne / 1000) *
           (now * all[1] > before * all[0] ? 1 : -1);
  }

  static Number measured(const Measure& measure, const Side& side) {
    if (measure.kind == Measure::Kind::rate) return rate(measure, side);
    std::vector<Decimal> numbers;
    std::set<std::string_view> texts;
    Decimal sum = 0;
    for (const Record* record : side) {
      if (record->number) sum += numbers.emplace_back(*record->number);
      if (measure.kind == Measure::Kind::distinct && !record->text.empty()) texts.insert(record->text);
    }
    if (measure.kind == Measure::Kind::distinct) return texts.size() * kDecimalOne;
    if (measure.kind == Measure::Kind::sum) return sum;
    if (numbers.empty()) return std::nullopt;
    if (measure.kind == Measure::Kind::mean) return rounded_mean(sum, numbers.size());
    std::ranges::sort(numbers);
    if (measure.kind == Measure::Kind::min) return numbers.front();
    if (measure.kind == Measure::Kind::max) return numbers.back();
    return numbers[(std::stoul(measure.percent) * numbers.size() + 99) / 100 - 1];
  }

  std::vector<Number> numbers_of(const Cell& cell) const {
    const std::vector<Measure>& measures = query_.measures;
    if (compared_) {
      const auto on = [&](const Side& side) -> Number {
        return measures.empty() ? side.size() * kDecimalOne : measured(measures[0], side);
      };
      const Number now = on(cell[0]);
      const Number before = on(cell[1]);
      return {now && before ? Number(*now - *before) : std::nullopt, now, before};
    }
    std::vector<Number> numbers{cell[0].size() * kDecimalOne};
    for (const Measure& measure : measures) numbers.push_back(measured(measure, cell[0]));
    return numbers;
  }

  Line line_for(const Key& key, const Cell& cell, Sizes sizes) const {
    std::vector<Number> numbers = numbers_of(cell);
    if (query_.order.sort == "surprise") numbers.emplace_back(surprise(cell, sizes));
    const Number value = query_.order.sort == "count" ? cell[0].size() * kDecimalOne
                         : query_.order.sort == "before" || query_.order.sort == "surprise"
                             ? numbers.back()
                             : numbers[compared_ || query_.measures.empty() ? 0 : 1];
    Line line{value ? *value * (query_.order.reverse ? 1 : -1) : kDecimalLimit};
    for (const Number number : numbers) line.text.append(decimal_text(number)) += '|';
    for (const std::string& field : key) line.text.append(field) += '|';
    return line;
  }

  Query query_;
  bool compared_;
  std::map<Key, Cell> cells_;
};

}  // namespace tallyho::testing
