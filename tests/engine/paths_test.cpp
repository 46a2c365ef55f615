// Which way the counting goes, for a given input and budget.
#include "support/dice.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

// Rounds of keys, each of which has `keys` different ones.
struct Stretch {
  std::string name;
  size_t keys;
  size_t rounds = 1;
};

Records records_of(const std::vector<Stretch>& stretches) {
  Records records;
  for (const auto& [name, keys, rounds] : stretches) {
    for (size_t i = 0; i < keys * rounds; ++i) records.push_back({name + std::to_string(i % keys)});
  }
  return records;
}

// Runs the query, and says which way it went.
std::string path_taken(const Query& query, const std::string& file, const Conditions& conditions,
                       const Rows& expected) {
  const Answer answer = ask(query, {{file}}, conditions);
  EXPECT_TRUE(same_rows(answer.rows, expected)) << conditions.text();
  const Summary& summary = answer.summary;
  return concat(summary.strategy, ' ', summary.passes,
                summary.spilled_bytes == 0 ? " in memory" : " on disk");
}

TEST(Paths, PruningTakesAsManyPassesAsItMust) {
  const Stretch early{"early", 20, 12};
  const Stretch flood{std::string(60, 'f'), 8000};
  const std::vector<std::pair<std::vector<Stretch>, std::string_view>> cases{
      {{early, flood}, "candidates 1 in memory"},
      {{early, flood, {"late", 12, 50}}, "candidates 2 in memory"},
      {{early, flood, {"late", 12, 12}}, "candidates 2 in memory"},  // They tie with the early ones.
      {{early, flood, {"middling", 2000, 14}, {"late", 6, 100}}, "partition 3 on disk"},
      {{flood, {"late", 12, 2}}, "partition 1 on disk"},
      {{flood, {"late", 12, 900}}, "candidates 2 in memory"},  // Only a sample shows them.
  };
  for (const auto& [stretches, path] : cases) {
    Scratch scratch;
    const Records records = records_of(stretches);
    const Rows expected = Model({}, records).rows();
    const std::string file = scratch.file(text_of(records));
    EXPECT_EQ(path_taken({}, file, {}, expected), path);
    path_taken({}, file, {.memory = 4 * kMiB, .threads = 2, .chunk_size = 500}, expected);
  }
}

TEST(Paths, LongKeysThatHardlyRepeatAreCountedByDigest) {
  const Stretch flood{std::string(400, 'f'), 15'000};
  const std::vector<std::vector<Stretch>> cases{
      {flood},                                      // All tie, so their bytes decide.
      {{"z", 3}, flood, {"z", 3}},                  // Too few repeat to fill the top.
      {{"z", 30, 2}, flood, {"z", 5}, {"a", 20}}};  // The smallest keys have no part in it.
  for (const std::vector<Stretch>& stretches : cases) {
    Scratch scratch;
    Records records = records_of(stretches);
    const Rows expected = Model({}, records).rows();
    for (const char* order : {"ascending", "descending"}) {
      const Answer answer = ask({}, {{scratch.file(text_of(records))}});
      EXPECT_TRUE(same_rows(answer.rows, expected)) << order;
      EXPECT_EQ(answer.summary.passes, 2U);
      EXPECT_LT(answer.summary.spilled_bytes, text_of(records).size() / 4);
      std::ranges::sort(records, std::greater(), &Record::key);
    }
  }
}

TEST(Paths, ValuesThatRepeatNeedNoDisk) {
  Scratch scratch;
  Records records = Dice(1).records(Shape::few_keys, 20'000);
  for (size_t i = 0; Record& record : records) {
    record.key.resize(1);
    record.text = std::to_string(++i % 7);
    record.number = kDecimalOne * (i % 5);
  }
  const Query query{.keys = {"1"}, .measures = kEveryMeasure, .reading = kBarredFields};
  EXPECT_EQ(path_taken(query, scratch.file(text_of(records)), {}, Model(query, records).rows()),
            "hash 1 in memory");
}

TEST(Paths, ATableThatFillsItsMemoryCanStillBeWrittenOut) {
  Scratch scratch;
  const Records records = records_of({{std::string(100, 'k'), 600}, {std::string(30 * kKiB, 'k'), 100}});
  const Rows expected = Model(kEveryLine, records).rows();
  const std::string file = scratch.file(text_of(records));
  for (const size_t memory : {2 * kMiB, 3 * kMiB}) {
    EXPECT_EQ(path_taken(kEveryLine, file, {memory}, expected), "partition 1 on disk");
  }
}

TEST(Paths, TheBudgetDecidesWhatGoesToDisk) {
  Scratch scratch;
  const Records records = records_of({{std::string(900, 'k'), 16'000, 2}});
  const Query query{.order = {.sort = "key"}};
  const Rows expected = Model(query, records).rows();
  const std::string file = scratch.file(text_of(records));
  const std::vector<std::pair<Conditions, std::string_view>> cases{
      {{kMiB}, "partition 1 on disk"},
      {{kMiB, Strategy::sort}, "sort 1 on disk"},
      {{7 * kMiB, Strategy::sort, 3}, "sort 1 on disk"},
      {{16 * kMiB, Strategy::automatic, 3}, "partition 1 on disk"},
      {{22 * kMiB, Strategy::automatic, 3}, "partition 1 on disk"},
      // With room for one thread to take all of the input, as it may on a busy machine.
      {{128 * kMiB, Strategy::automatic, 3}, "hash 1 in memory"},
      {{128 * kMiB, Strategy::hash, 3}, "hash 1 in memory"},
      {{128 * kMiB, Strategy::sort, 2}, "sort 1 in memory"},
  };
  for (const auto& [conditions, path] : cases) {
    EXPECT_EQ(path_taken(query, file, conditions, expected), path) << conditions.text();
  }
  expect_error(Error::Kind::failure, "--strategy hash",
               [&] { ask(query, {{file}}, {8 * kMiB, Strategy::hash}); });
}

}  // namespace
}  // namespace tallyho::testing
