// One answer, the model's, whatever path the counting takes.
#include "support/archives.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

constexpr std::array kDiskStrategies{Strategy::automatic, Strategy::partition, Strategy::sort};

// The records as one file, several, a pipe, an archive, or ranges that share a file out.
Inputs deliver(const Records& records, Dice& dice, Scratch& scratch) {
  const std::string text = text_of(records);
  const size_t cut = dice.below(text.size());
  const size_t line = text.find('\n', cut) + 1;
  switch (dice.below(6)) {
    case 0:
      return {{scratch.file(text.substr(0, line))}, {scratch.file("")}, {scratch.file(text.substr(line))}};
    case 1: return {{scratch.pipe(text)}};
    case 2: return {{scratch.file(gzip(text.substr(0, cut)) + gzip(text.substr(cut)))}};
    case 3: return {{scratch.pipe(gzip(text.substr(0, line)))}, {scratch.file(text.substr(line))}};
    case 4: {
      const std::string path = scratch.file(text);
      return {{path, false, "", {{0, cut}}},
              {path, false, "", {{cut, line}}},
              {path, false, "", {{line, SIZE_MAX}}}};
    }
    default: return {{scratch.file(text)}};
  }
}

void check_random_query(Shape shape, size_t count, Dice& dice, const std::vector<Conditions>& all_conditions,
                        size_t longest = 16 * kKiB) {
  const Records records = dice.records(shape, count, longest);
  const Records baseline = dice.records(shape, dice.one_in(4) ? count / 2 : 0, longest);
  const Query query = dice.query(!baseline.empty());
  const Model model(query, records, baseline);
  const Rows expected = model.rows();
  for (const Conditions& conditions : all_conditions) {
    SCOPED_TRACE(conditions.text());
    Scratch scratch;
    Inputs inputs = deliver(records, dice, scratch);
    if (!baseline.empty()) inputs.push_back({scratch.file(text_of(baseline)), true});
    Answer answer;
    ASSERT_EQ(failure_of([&] { answer = ask(query, inputs, conditions); }), std::nullopt);
    EXPECT_TRUE(same_rows(answer.rows, expected));
    EXPECT_EQ(answer.total, model.total());
    EXPECT_EQ(answer.summary.records, records.size() + baseline.size());
  }
}

TEST(Answers, RandomQueriesMatchTheModel) {
  for (size_t round = 0; round < 6 * kShapes; ++round) {
    SCOPED_TRACE(round);
    Dice dice(round);
    const auto shape = static_cast<Shape>(round % kShapes);
    const size_t count = shape == Shape::long_keys ? 150 : round < kShapes ? 9000 : 700;
    check_random_query(shape, count, dice, {dice.conditions(), dice.conditions(), dice.conditions()});
  }
}

TEST(Answers, RecordsOfASixtyFourthOfTheBudgetFit) {
  for (size_t round = 0; round < 12; ++round) {
    SCOPED_TRACE(round);
    Dice dice(100 + round);
    Conditions conditions = dice.conditions();
    conditions.memory = std::array{1, 1, 2, 5}[round % 4] * kMiB;
    check_random_query(Shape::long_keys, 150, dice, {conditions}, conditions.memory / 64);
  }
}

TEST(Answers, AHashThatAlwaysCollidesChangesNothing) {
  for (size_t round = 0; round < 6; ++round) {
    SCOPED_TRACE(round);
    Dice dice(200 + round);
    const Conditions conditions{.memory = (round < 3 ? 1 : 4) * kMiB,
                                .strategy = kDiskStrategies[round % 3],
                                .threads = 2,
                                .colliding = true};
    round < 3 ? check_random_query(Shape::long_keys, 200, dice, {conditions})
              : check_random_query(Shape::odd_bytes, 500, dice, {conditions});
  }
}

TEST(Answers, ChunksMayBeAsSmallAsAByte) {
  for (size_t size = 1; size < 12; ++size) {
    Dice dice(300 + size);
    check_random_query(Shape::odd_bytes, 60, dice, {{.memory = 8 * kMiB, .threads = 3, .chunk_size = size}});
  }
}

TEST(Answers, NgramsCrossChunksButNotFiles) {
  for (unsigned round = 0; round < 12; ++round) {
    Dice dice(400 + round);
    Scratch scratch;
    const unsigned n = 1 + round % 4;
    Records ngrams;
    Inputs inputs;
    for (const size_t count : {n - 1, 400U, 300U}) {
      std::vector<std::string> words;
      std::string text;
      while (words.size() < count) {
        text += words.emplace_back(dice.zipf(20), "ab"[dice.below(2)]) + dice.one_of({" ", "\n", ",\r\n\n "});
        if (words.size() < n) continue;
        std::string& ngram = ngrams.emplace_back(Record{words[words.size() - n]}).key;
        for (const std::string& word : std::span(words).last(n - 1)) ngram += ' ' + word;
      }
      inputs.push_back({dice.one_in(2) ? scratch.file(text) : scratch.pipe(text)});
    }
    Conditions conditions = dice.conditions();
    conditions.chunk_size = dice.zipf(200);
    EXPECT_TRUE(same_rows(ask({.ngrams = n, .order = kEveryLine.order}, inputs, conditions).rows,
                          Model(kEveryLine, ngrams).rows()))
        << conditions.text();
  }
}

TEST(Answers, TheTablesOfManyThreadsMerge) {
  Scratch scratch;
  Dice dice(600);
  Records records = dice.records(Shape::zipf, 12'000);
  for (size_t i = 0; i < records.size(); i += 2) records[i].key.append(20, '.');
  const Query query{.keys = {"1"}, .reading = kBarredFields, .order = kEveryLine.order};
  const Answer answer = ask(query, {{scratch.file(text_of(records))}}, {64 * kMiB, Strategy::hash, 8, 1000});
  EXPECT_TRUE(same_rows(answer.rows, Model(query, records).rows()));
}

// Lists are sent on, compacted and split, and those of a heavy key are sorted.
TEST(Answers, ValuesAreGroupedInAnyMemory) {
  const Query query{
      .keys = {"1"}, .measures = kEveryMeasure, .reading = kBarredFields, .order = kEveryLine.order};
  for (const auto& [shape, count] :
       {std::pair{Shape::zipf, 20'000}, {Shape::one_key, 20'000}, {Shape::long_keys, 600}}) {
    Scratch scratch;
    const Records records = Dice(700).records(shape, count);
    const Rows expected = Model(query, records).rows();
    // Only a file is sampled, which may show that pairs would serve better.
    const std::string text = text_of(records);
    for (const Conditions& conditions : {Conditions{kMiB},
                                         {6 * kMiB, Strategy::automatic, 3, 4096},
                                         {20 * kMiB},
                                         {40 * kMiB, Strategy::automatic, 8, 4096}}) {
      const Answer answer = ask(query, {{scratch.pipe(text)}}, conditions);
      EXPECT_TRUE(same_rows(answer.rows, expected)) << conditions.text();
      EXPECT_EQ(answer.total, records.size());
    }
  }
}

TEST(Answers, ValuesAreGroupedWhereEveryHashCollides) {
  const Query query{
      .keys = {"1"}, .measures = kEveryMeasure, .reading = kBarredFields, .order = kEveryLine.order};
  Scratch scratch;
  const Records records = Dice(701).records(Shape::zipf, 1500);
  const Answer answer = ask(query, {{scratch.file(text_of(records))}}, {.colliding = true});
  EXPECT_TRUE(same_rows(answer.rows, Model(query, records).rows()));
  EXPECT_NE(answer.summary.spilled_bytes, 0U);
}

TEST(Answers, SurpriseIsTheSameInAnyMemory) {
  Scratch scratch;
  const Records records = Dice(800).records(Shape::zipf, 20'000);
  const Inputs inputs{{scratch.file(text_of(records))}};
  for (const char* group : {"", "2"}) {
    Query query{.keys = {"1"}, .time = "5", .reading = kBarredFields, .vs_before = "1700000050"};
    query.per = group;
    query.order = {.top = Order::kAll, .sort = "surprise"};
    const Rows expected = Model(query, records).rows();
    for (const Conditions& conditions : {Conditions{kMiB}, {64 * kMiB, Strategy::automatic, 8, 4096}}) {
      const Answer answer = ask(query, inputs, conditions);
      EXPECT_TRUE(same_rows(answer.rows, expected)) << conditions.text();
      EXPECT_EQ(answer.summary.spilled_bytes != 0, conditions.memory == kMiB);
    }
  }
}

TEST(Answers, OnlyTheFinalSumMustFit) {
  Scratch scratch;
  const Query query{.measures = {{Measure::Kind::sum, "1"}, {Measure::Kind::mean, "1"}}};
  std::string rise;
  std::string fall;
  for (int i = 0; i < 50; ++i) {
    rise += "99999999999999999999\n";
    fall += concat("-99999999999999999998 a", '\0', "b\n");
  }
  EXPECT_EQ(ask(query, {{scratch.file(rise + fall)}}).rows, Rows{"100|50|0.5|"});
  expect_error(Error::Kind::failure, "10^20", [&] { ask(query, {{scratch.file(rise)}}); });
  expect_error(Error::Kind::failure, "key 'a\\x00b', which is too large",
               [&] { ask({.keys = {"2"}, .measures = query.measures}, {{scratch.file(fall)}}); });
}

}  // namespace
}  // namespace tallyho::testing
