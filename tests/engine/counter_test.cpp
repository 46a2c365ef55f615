#include "tallyho/counter.hpp"

#include "aggregate/entries.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"

namespace tallyho::testing {
namespace {

TEST(Counter, MatchesTheModelAndStartsAfresh) {
  for (const Strategy strategy : {Strategy::automatic, Strategy::partition, Strategy::sort}) {
    Dice dice(500 + static_cast<size_t>(strategy));
    Counter counter(Conditions{.strategy = strategy}.options());
    for (const Shape shape : {Shape::common_prefix, Shape::long_keys, Shape::odd_bytes}) {
      Records added;
      for (const Record& record : dice.records(shape, shape == Shape::long_keys ? 150 : 3000)) {
        const size_t count = dice.one_of({1, 1, 1, 0, 3});
        counter.add(record.key, count);
        added.insert(added.end(), count, {record.key});
      }
      const Query query{.order = dice.order(false)};
      Answer answer;
      const Summary summary = counter.finish(answer, query.order);
      EXPECT_TRUE(same_rows(answer.rows, Model(query, added).rows()));
      EXPECT_EQ(answer.total, added.size());
      EXPECT_TRUE(summary.spilled_bytes != 0 || shape == Shape::odd_bytes);
    }
    EXPECT_TRUE(counter.take_top(10).empty());
  }
}

TEST(Counter, GoesOnAfterItIsRead) {
  for (const size_t memory : {kMiB, 64 * kMiB}) {
    Dice dice(memory);
    Counter counter(Conditions{.memory = memory}.options());
    Records added;
    for (const Shape shape : {Shape::common_prefix, Shape::long_keys, Shape::odd_bytes}) {
      for (const Record& record : dice.records(shape, shape == Shape::long_keys ? 150 : 3000)) {
        counter.add(added.emplace_back(record.key).key);
      }
      Answer answer;
      counter.rank(answer, kEveryLine.order);
      EXPECT_TRUE(same_rows(answer.rows, Model(kEveryLine, added).rows()));
      EXPECT_EQ(counter.size(), answer.rows.size());
      EXPECT_EQ(counter.total(), added.size());
      EXPECT_EQ(counter.count(added[0].key), std::ranges::count(added, added[0].key, &Record::key));
      EXPECT_EQ(counter.count("no such key"), 0);
    }
    counter.add(added.emplace_back("last").key);
    Answer answer;
    counter.finish(answer, kEveryLine.order);
    EXPECT_TRUE(same_rows(answer.rows, Model(kEveryLine, added).rows()));
    EXPECT_EQ(counter.size(), 0);
  }
}

TEST(Counter, RefusesWhatItCannotHold) {
  Counter counter(Conditions{}.options());
  const std::string longest(16 * kKiB, 'k');
  counter.add(longest, kCountLimit - 1);
  EXPECT_EQ(counter.take_top(1).at(0), std::pair(longest, kCountLimit - 1));
  expect_error(Error::Kind::failure, "budget of 2M", [&] { counter.add(longest + 'k'); });
  counter.add("a", kCountLimit - 1);
  expect_error(Error::Kind::failure, "pass the limit", [&] { counter.add("b"); });
}

}  // namespace
}  // namespace tallyho::testing
