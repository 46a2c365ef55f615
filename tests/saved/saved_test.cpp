#include <fcntl.h>
#include <sys/resource.h>

#include "input/decode.hpp"
#include "saved/writer.hpp"
#include "support/archives.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "support/text.hpp"

namespace tallyho::testing {
namespace {

using input::kSavedMagic;

// version1.th was saved from these, and never changes.
const std::string kFixture = std::filesystem::path(__FILE__).replace_filename("version1.th");
constexpr char kFixtureText[] =
    "/a|eu|1.5|ann\n/a|eu|-0.25|bob\n/a|eu|-|ann\n/a|eu|404|\n"
    "/ab|eu||\n"
    "/a|\0\1|99999999999999999999.000000000000000001|\xFF\n"
    "/left-out|eu|1|ann\n";
const Query kFixtureQuery{.keys = {"1"},
                          .measures = kEveryMeasure,
                          .per = "2",
                          .reading = kBarredFields,
                          .filters = {.exclude = {"left"}}};

class Saved : public ::testing::Test {
 protected:
  std::string saved(const Query& query, const Inputs& inputs, const Conditions& conditions = {},
                    Destination destination = {}) {
    destination.path = scratch.new_path();
    save_to(destination, query, inputs, conditions);
    return destination.path;
  }

  std::string saved_text(const Query& query, std::string_view text) {
    return saved(query, {{scratch.file(text)}});
  }

  void expect_refusal(std::string_view message, const Inputs& inputs, const Query& query = {}) {
    expect_error(Error::Kind::failure, message, [&] { ask(query, inputs); });
  }

  Scratch scratch;
};

TEST_F(Saved, VersionOneIsStillRead) {
  using namespace std::string_literals;
  const std::string huge = "99999999999999999999.000000000000000001|";
  const Answer answer = ask({}, {{kFixture}});
  EXPECT_EQ(answer.rows,
            (Rows{concat("1|", huge, huge, huge, "99999999999999999999|1|", huge, huge, "\0\1|/a|"s),
                  "4|405.25|-0.25|404|135.083333|2|1.5|404|eu|/a|", "1|0||||0|||eu|/ab|"}));
  EXPECT_EQ(answer.summary.records, 7U);
  EXPECT_EQ(answer.total, 6U);
  EXPECT_EQ(ask({}, {{saved_text(kFixtureQuery, {kFixtureText, sizeof kFixtureText - 1})}}).rows,
            answer.rows);
  const Input newer{saved_text(kFixtureQuery, "/ab|eu|2|cy\n")};
  EXPECT_EQ(ask({}, {{kFixture}, newer}).rows.back(), "2|2|2|2|2|1|2|2|eu|/ab|");
}

// A part of four records: one has no number, one is too early, and one has a byte of Latin-1 among its words.
TEST_F(Saved, VersionTwoIsStillRead) {
  const Answer answer = ask({}, {{std::filesystem::path(kFixture).replace_filename("version2.th")}});
  EXPECT_EQ(answer.rows, (Rows{"2|12|5|au|", "1|5|5|caf|", "1|5|5|lait|"}));
  EXPECT_EQ(answer.summary.records, 4U);
  ASSERT_EQ(answer.summary.notes.size(), 1U);
  EXPECT_TRUE(answer.summary.notes[0].starts_with(
      "passed over 1 value and split words at 1 invalid byte; first at app.log:1:"));
}

// Between them, the three have every value that version 3 added.
TEST_F(Saved, VersionThreeIsStillRead) {
  const auto fixture = [](const char* name) {
    return Input{std::filesystem::path(kFixture).replace_filename(name)};
  };
  EXPECT_EQ(ask({}, {fixture("version3.th")}).rows, (Rows{"1.5|2.5|1|#a|", "0.5|0.5|0|#b|"}));
  EXPECT_EQ(ask({}, {fixture("version3-each.th")}).rows, (Rows{"2|0.5|k|a|", "1|1|n|2|", "1|0|n|1|"}));
  EXPECT_EQ(ask({}, {fixture("version3-patterns.th")}, {.memory = 16 * kMiB}).rows,
            (Rows{"1|took=<*> #a|", "1|took=<*> #a #b|", "1|took=<*> #a #c|"}));
}

TEST_F(Saved, OlderVersionsHoldPlainNumbers) {
  expect_refusal("holds a plain number in " + kFixture + " but a duration",
                 {{kFixture}, {saved_text(kFixtureQuery, "/ab|eu|2ms|cy\n")}});
}

// They were saved from the numbers 1 to 9, and the first states the total of both.
TEST_F(Saved, ShardsOfVersionOneHaveTheirOwnTotals) {
  const Input first{std::filesystem::path(kFixture).replace_extension("0")};
  const Input second{std::filesystem::path(kFixture).replace_extension("1")};
  for (const Input& shard : {first, second}) {
    const Answer answer = ask({}, {shard});
    EXPECT_EQ(answer.total, answer.rows.size());
    EXPECT_EQ(answer.summary.notes.size(), 1U);
  }
  const Answer merged = ask({.order = {.top = 1}}, {first, {saved_text({}, "9\n")}, second});
  EXPECT_EQ(merged.rows, Rows{"2|9|"});
  EXPECT_EQ(merged.total, 10U);
  EXPECT_TRUE(merged.summary.notes.empty());
}

TEST_F(Saved, MergingEqualsOneRun) {
  for (size_t round = 0; round < 3 * kShapes; ++round) {
    SCOPED_TRACE(round);
    Dice dice(round);
    const auto shape = static_cast<Shape>(round % kShapes);
    const Records records = dice.records(shape, shape == Shape::long_keys ? 120 : 600);
    const Records baseline = dice.records(shape, round % 3 == 0 ? 60 : 0);
    const Query query = dice.query(!baseline.empty());
    const Query unranked = saved::essence(query);
    const auto third = [&](size_t which) {
      return scratch.file(
          text_of(std::span(records).subspan(which * records.size() / 3, records.size() / 3)));
    };
    const std::string first = saved(unranked, {{third(0)}}, dice.conditions());
    const std::string second = saved(unranked, {{third(1)}}, dice.conditions());
    const std::string both = read_file(first) + read_file(second);
    const Model model(query, records, baseline);
    const Rows expected = model.rows();
    const std::string whole = read_file(saved_text(unranked, text_of(records)));

    for (size_t way = 0; way < 3; ++way) {
      const auto inputs = [&] {
        if (way == 0) return Inputs{{third(2)}, {second}, {first}};
        return Inputs{{way == 1 ? scratch.pipe(both) : scratch.file(gzip(both))}, {third(2)}};
      };
      const Conditions conditions = dice.conditions();
      SCOPED_TRACE(concat("way ", way, ", ", conditions.text()));
      EXPECT_TRUE(read_file(saved(unranked, inputs(), conditions)) == whole);

      Inputs with_baseline = inputs();
      if (!baseline.empty()) with_baseline.push_back({saved_text(unranked, text_of(baseline)), true});
      const Answer answer = ask(way == 2 ? query : Query{.order = query.order}, with_baseline, conditions);
      EXPECT_TRUE(same_rows(answer.rows, expected));
      EXPECT_EQ(answer.total, model.total());
    }
  }
}

TEST_F(Saved, PartsShardsAndLeadersEqualOneRun) {
  constexpr unsigned kShards = 3;
  for (size_t round = 0; round < 2 * kShapes; ++round) {
    SCOPED_TRACE(round);
    Dice dice(100 + round);
    const auto shape = static_cast<Shape>(round % kShapes);
    const Records records = dice.records(shape, shape == Shape::long_keys ? 120 : 500);
    const Records baseline = dice.records(shape, round % 3 == 0 ? 60 : 0);
    const Query query = dice.query(!baseline.empty());
    const std::string text = text_of(records);
    const std::string path = scratch.file(text);
    const size_t cut = 1 + dice.below(text.size());
    Inputs parts{{path, false, "", {{0, cut}}}, {path, false, "", {{cut, text.size()}}}};
    if (!baseline.empty()) parts.push_back({scratch.file(text_of(baseline)), true});

    std::array<Inputs, kShards> shards;
    for (const Input& part : parts) {
      const std::string stem = saved(query, {part}, dice.conditions(), {.shards = kShards, .part = true});
      for (unsigned i = 0; i < kShards; ++i) shards[i].push_back({concat(stem, '.', i), part.baseline});
    }
    Inputs leaders;
    for (const Inputs& shard : shards) {
      leaders.push_back({saved(query, shard, dice.conditions(), {.part = true, .leaders = true})});
    }
    const Answer answer = ask(query, leaders, dice.conditions());
    const Model model(query, records, baseline);
    EXPECT_TRUE(same_rows(answer.rows, model.rows()));
    EXPECT_EQ(answer.total, model.total());
    EXPECT_EQ(answer.summary.records, records.size() + baseline.size());
  }
}

TEST_F(Saved, AThousandMergeInOneMebibyteAndFewDescriptors) {
  const Inputs inputs(1000, {saved_text(kFixtureQuery, "/a|eu|1.5|ann\n/a|eu|3|bob\n")});
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
  const rlimit few{16, usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &few), 0);
  for (const Conditions& conditions : {Conditions{}, Conditions{64 * kMiB, Strategy::partition, 16}}) {
    EXPECT_EQ(ask({}, inputs, conditions).rows, Rows{"2000|4500|1.5|3|2.25|2|1.5|3|eu|/a|"});
  }
  setrlimit(RLIMIT_NOFILE, &usual);
}

TEST_F(Saved, EveryCutAndEveryChangedByteIsAnError) {
  const std::string one = read_file(saved_text({.keys = {"1"}}, "a\nab\na\n"));
  const std::string two = one + one;
  Dice dice(1);
  for (size_t at = 2; at < two.size(); ++at) {
    SCOPED_TRACE(at);
    if (at != one.size()) expect_refusal("cut short", {{scratch.file("damaged", two.substr(0, at))}});
    if (at < kSavedMagic.find('\r')) continue;  // With a change this early, it is text.
    std::string changed = two;
    changed[at] = static_cast<char>(changed[at] ^ 1 << dice.below(8));
    expect_refusal("saved result", {{scratch.file("damaged", changed)}});
  }
}

TEST_F(Saved, AMissingOrRepeatedBlockIsAnError) {
  const std::string whole = read_file(saved_text({}, text_of(Dice(2).records(Shape::all_distinct, 1500))));
  size_t blocks = 0;
  for (size_t at = kSavedMagic.size() + 1, end = 0; at < whole.size(); at = end, ++blocks) {
    end = at + saved::kBlockHeadSize + load<uint32_t>(&whole[at + 1]) + saved::kChecksumSize;
    expect_refusal("corrupt", {{scratch.file(whole.substr(0, at) + whole.substr(end))}});
    expect_refusal("corrupt", {{scratch.file(whole.substr(0, end) + whole.substr(at))}});
  }
  EXPECT_GT(blocks, 4U);
}

TEST_F(Saved, ANewerVersionIsAnError) {
  std::string newer = read_file(kFixture);
  newer[kSavedMagic.size()] = saved::kVersion + 1;
  expect_refusal("version 4, which needs a newer tallyho", {{scratch.file(newer)}});
  expect_refusal("version 4, which needs a newer tallyho", {{scratch.pipe(read_file(kFixture) + newer)}});
}

TEST_F(Saved, AnotherVersionInTheOpeningIsAnError) {
  for (std::string bytes : {read_file(kFixture), read_file(saved_text({}, "a\n"))}) {
    bytes[kSavedMagic.size()] ^= 1 ^ 2;
    expect_refusal("corrupt", {{scratch.file(bytes)}});
  }
}

TEST_F(Saved, AForgedEntryIsAnError) {
  using namespace std::string_view_literals;
  const auto forged = [&](const Query& query, const Entry& entry) {
    const std::string path = scratch.file("");
    os::File file(os::System::real(), open(path.c_str(), O_WRONLY), path);
    Budget budget(kMiB);
    saved::BlockWriter writer(file, {query}, 0, budget);
    const Padded key(entry.key);
    writer.add({key.view(), entry.count});
    writer.finish({.records = 1, .counted = entry.count, .fields_seen = UINT64_MAX}, {});
    return Inputs{{path}};
  };
  const Query grouped{.keys = {"1"}, .per = "2"};
  const Query paired{.keys = {"1"}, .measures = {{Measure::Kind::distinct, "3"}}, .per = "2"};
  EXPECT_EQ(ask({}, forged(grouped, {"g\0k"sv})).rows, Rows{"1|g|k|"});
  expect_refusal("corrupt", forged(grouped, {"gk"}));
  expect_refusal("corrupt", forged(grouped, {"g\0k"sv, 0}));
  expect_refusal("corrupt", forged(paired, {"\2gk\1\0"sv}));
}

TEST_F(Saved, OnlyResultsOfOneQueryMerge) {
  const Inputs text{{scratch.file("a b\n")}};
  const std::string first = saved({.keys = {"1"}}, text);
  expect_refusal("different query", {{first}, {saved({.keys = {"2"}}, text)}});
  expect_refusal("different query", {{first}}, {.keys = {"1"}, .ignore_case = true});
  expect_refusal("name it first", {{scratch.pipe("a b\n")}, {scratch.pipe(read_file(first))}});

  const std::string leaders = saved({.keys = {"1"}}, text, {}, {.leaders = true});
  expect_refusal("leaders", {{leaders}, {first}});
  expect_refusal("leaders", {{first}, {leaders}});
  expect_refusal("leaders", {{leaders}, text[0]});
  expect_refusal("leaders", {{leaders}}, {.order = {.top = 20}});
  expect_refusal("leaders", {{leaders}, {leaders, true}});
}

TEST_F(Saved, ANamedFormatMergesWithARecognisedOne) {
  const auto saved_as = [&](Format format, std::string_view text) {
    return Input{saved_text({.keys = {"a"}, .reading = {format}}, text)};
  };
  const Input named = saved_as(Format::json, "{\"a\":\"x\"}\n");
  const Input recognised = saved_as(Format::automatic, "{\"a\":\"x\"}\n");
  EXPECT_EQ(ask({}, {named, recognised}).rows, Rows{"2|x|"});
  EXPECT_EQ(ask({}, {recognised, named}).rows, Rows{"2|x|"});
  expect_refusal("it differs in --format)", {named, saved_as(Format::logfmt, "a=x b=y\n")});
}

TEST_F(Saved, ACompressedOneBringsItsQuery) {
  const std::string bytes = read_file(saved_text({.keys = {"2"}}, "a b\n"));
  const Input log{scratch.file(gzip("c b\n"))};
  for (const auto compress : {gzip, zstd, xz, bzip2}) {
    EXPECT_EQ(ask({}, {log, {scratch.file(compress(bytes))}}, {16 * kMiB}).rows, Rows{"2|b|"});
    EXPECT_EQ(ask({}, {{scratch.pipe(compress(bytes))}, log}, {16 * kMiB}).rows, Rows{"2|b|"});
  }
}

TEST_F(Saved, CountsCannotOverflow) {
  std::string path = saved_text({}, "a\n");
  const auto multiply = [&] { path = saved({}, Inputs(8, {path})); };
  for (int bits = 0; bits < 51; bits += 3) multiply();
  EXPECT_EQ(ask({}, {{path}}).rows, Rows{concat(uint64_t{1} << 51, "|a|")});
  expect_error(Error::Kind::failure, "pass the limit", multiply);
}

}  // namespace
}  // namespace tallyho::testing
