// Random records, queries and conditions. --gtest_random_seed=N throws other ones.
#pragma once

#include <cmath>
#include <random>

#include "support/model.hpp"

namespace tallyho::testing {

inline const std::vector<Measure> kEveryMeasure{{Measure::Kind::sum, "3"},
                                                {Measure::Kind::min, "3"},
                                                {Measure::Kind::max, "3"},
                                                {Measure::Kind::mean, "3"},
                                                {Measure::Kind::distinct, "4"},
                                                {Measure::Kind::percentile, "3", "50"},
                                                {Measure::Kind::percentile, "3", "99"}};
inline const Reading kBarredFields{.format = Format::fields, .delimiter = "|"};

enum class Shape { one_key, few_keys, all_distinct, zipf, sorted, odd_bytes, common_prefix, long_keys };
constexpr size_t kShapes = 8;

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed << 32 | GTEST_FLAG_GET(random_seed)) {}

  size_t below(size_t limit) { return engine_() % limit; }
  bool one_in(size_t odds) { return below(odds) == 0; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  // No line is longer than `longest`.
  Records records(Shape shape, size_t count, size_t longest = 16 * kKiB) {
    constexpr size_t kOtherFields = 64;
    Records records(count);
    for (size_t i = 0; i < count; ++i) {
      records[i] = {key(shape, i, count, longest - kOtherFields), odd_bytes(2), number(),
                    one_in(8) ? "" : std::to_string(zipf(count)),
                    static_cast<int64_t>(1'700'000'000 + zipf(3000))};
    }
    return records;
  }

  // Without a baseline, it may still compare the records before a time with the rest.
  Query query(bool has_baseline) {
    Query query{.keys = one_of<std::vector<Field>>({{}, {"1"}, {"1"}, {"1", "2"}}), .reading = kBarredFields};
    if (!has_baseline && one_in(4)) {
      query.vs_before = "1700000050";
      query.time = "5";
    }
    const bool compared = has_baseline || !query.vs_before.empty();
    for (size_t left = one_of<size_t>({0, 1, compared ? 1U : 5U}); left > 0; --left) {
      const Measure measure = one_in(5) ? Measure{Measure::Kind::rate, one_of({"3>0", "4=1"})}
                                        : kEveryMeasure[below(kEveryMeasure.size())];
      if (std::ranges::count(query.measures, measure) == 0) query.measures.push_back(measure);
    }
    if (one_in(4) && query.keys.size() < 2) {
      query.per = "2";
    } else if (one_in(4) && !compared) {
      query.every = std::chrono::seconds(one_of({10, 600}));
      query.time = "5";
    }
    query.order = order(compared);
    return query;
  }

  Order order(bool compared) {
    return {.top = one_of<uint64_t>({1, 10, 10, 700, Order::kAll, Order::kAll}),
            .sort = compared && one_in(2) ? "surprise"
                                          : one_of({"", "", "key", "count", compared ? "before" : ""}),
            .reverse = one_in(4),
            .min_count = one_of<uint64_t>({0, 0, 0, 2})};
  }

  // Somewhere from 17M to 22M, by the query and the threads, partitions start to stay in memory.
  Conditions conditions() {
    return {
        .memory = one_of<size_t>({1, 1, 1, 2, 4, 7, 17 + below(6), 64}) * kMiB,
        .strategy = one_of({Strategy::automatic, Strategy::automatic, Strategy::partition, Strategy::sort}),
        .threads = one_of({1U, 2U, 3U, 8U}),
        .chunk_size = one_of<size_t>({0, 0, 100 + below(900), 4096})};
  }

  // 1 to `limit`, each about as often as its inverse.
  size_t zipf(size_t limit) {
    return static_cast<size_t>(std::pow(limit, static_cast<double>(below(1 << 30)) / (1 << 30)));
  }

 private:
  // The bytes that keys escape, and their neighbours in order.
  std::string odd_bytes(size_t longest) {
    std::string text(below(longest + 1), '\0');
    for (char& byte : text) byte = "\0\1\2a\xFF"[below(5)];
    return text;
  }

  std::optional<Decimal> number() {
    if (one_in(8)) return std::nullopt;
    // Halves of a millionth make means that are ties.
    const Decimal unit = one_of<Decimal>({1, kDecimalOne / 2'000'000, kDecimalOne, kDecimalOne << 20});
    return unit * zipf(100'000) * (one_in(4) ? -1 : 1);
  }

  std::string key(Shape shape, size_t index, size_t count, size_t longest) {
    switch (shape) {
      case Shape::one_key: return "only";
      case Shape::few_keys: return std::to_string(below(40));
      case Shape::all_distinct: return std::to_string(index * 7919 % count).append(index % 20, '.');
      case Shape::zipf: return std::to_string(zipf(count * count));
      case Shape::sorted: return std::to_string(1'000'000 + index / 2);
      case Shape::odd_bytes: return odd_bytes(20);
      case Shape::common_prefix: return std::string(300, 'p') + std::to_string(below(count));
      case Shape::long_keys: break;
    }
    const size_t number = below(count);
    std::string text = std::to_string(number);
    const size_t size = number % 3 == 0 ? longest : text.size() + number * 7919 % (longest / 2);
    return text.insert(0, size - text.size(), "x\1"[number % 2]);
  }

  std::mt19937_64 engine_;
};

}  // namespace tallyho::testing
