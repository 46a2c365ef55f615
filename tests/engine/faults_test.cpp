// Whatever the system does, a run gives an Error or the right answer.
#include "engine/faults.hpp"

#include "engine/counter.hpp"
#include "live/follow.hpp"
#include "support/archives.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

// Enough for partitions to stay in pages of memory.
constexpr size_t kRoomy = 64 * kMiB;

Summary ask_with_each_fault(const Query& query, const Records& records, const Conditions& conditions,
                            const Records& baseline = {}) {
  SCOPED_TRACE(conditions.text());
  Scratch scratch;
  Inputs inputs{{scratch.file(text_of(records))}};
  if (!baseline.empty()) inputs.push_back({scratch.file(text_of(baseline)), true});
  const Rows expected = Model(query, records, baseline).rows();
  with_each_fault([&](Faults& faults) {
    const Answer answer = faults.ask(query, inputs, conditions);
    EXPECT_TRUE(same_rows(answer.rows, expected));
  });
  return ask(query, inputs, conditions).summary;
}

Records numbered_keys(size_t count, size_t width = 0) {
  Records records;
  for (size_t i = 0; i < count; ++i) records.push_back({concat(std::string(width, 'k'), i)});
  return records;
}

TEST(Faults, PartitionsOnDisk) {
  const Records records = Dice(1).records(Shape::long_keys, 300, 4 * kKiB);
  const Query measured{.keys = {"1"}, .measures = kEveryMeasure, .per = "2", .reading = kBarredFields};
  EXPECT_NE(ask_with_each_fault(kEveryLine, records, {kMiB}).spilled_bytes, 0U);
  EXPECT_NE(ask_with_each_fault(measured, records, {5 * kMiB, Strategy::partition, 2}).spilled_bytes, 0U);
}

TEST(Faults, PartitionsInPages) {
  const Conditions conditions{kRoomy, Strategy::automatic, 2, 8 * kKiB};
  const Summary summary =
      ask_with_each_fault({.order = {.sort = "key"}}, numbered_keys(60'000, 40), conditions);
  EXPECT_EQ(summary.spilled_bytes, 0U);
  EXPECT_GT(summary.peak_memory, 4 * kMiB);  // The size of a slab of pages.
}

TEST(Faults, ListsOfValues) {
  const Query query{.keys = {"1"}, .measures = kEveryMeasure, .reading = kBarredFields};
  const Records records = Dice(2).records(Shape::long_keys, 300, 4 * kKiB);
  EXPECT_NE(ask_with_each_fault(query, records, {kMiB}).spilled_bytes, 0U);
  const Query compared{.keys = {"1"}, .measures = {{Measure::Kind::distinct, "4"}}, .reading = kBarredFields};
  ask_with_each_fault(compared, Dice(3).records(Shape::all_distinct, 18'000),
                      {kRoomy, Strategy::automatic, 2, 8 * kKiB}, Dice(4).records(Shape::few_keys, 100));
}

TEST(Faults, SortedRunsFromAnArchiveInAPipe) {
  const Records records = Dice(1).records(Shape::long_keys, 300, 4 * kKiB);
  const std::string archive = gzip(text_of(records));
  const Rows expected = Model(kEveryLine, records).rows();
  for (const Conditions& conditions : {Conditions{kMiB, Strategy::sort}, {4 * kMiB, Strategy::sort, 2}}) {
    with_each_fault([&](Faults& faults) {
      Scratch scratch;
      const Inputs inputs{{scratch.pipe(archive)}};
      EXPECT_TRUE(same_rows(faults.ask(kEveryLine, inputs, conditions).rows, expected));
    });
  }
}

TEST(Faults, SketchesAndDigests) {
  Records skewed = numbered_keys(8000, 60);
  skewed.insert(skewed.end(), 9000, {"late"});
  EXPECT_EQ(ask_with_each_fault({.order = {.top = 1}}, skewed, {kMiB}).passes, 2U);
  EXPECT_EQ(ask_with_each_fault({}, numbered_keys(15'000, 400), {kMiB}).passes, 2U);
}

TEST(Faults, FormatsAndPatterns) {
  Scratch scratch;
  const std::vector<std::pair<Query, std::string>> cases{
      {{.keys = {"k"}, .reading = {.format = Format::json}},
       "{\"k\":\"\\u0061\"}\n{\"k\":\"b\"}\n{\"k\":\"a\"}\n"},
      {{.keys = {"k"}, .reading = {.format = Format::csv}}, "k,n\n\"a\",\"\"\"\"\nb,1\na,2\n"},
      {{.regex = "<(\\w)>"}, "<a>\né <b>\n\xFF é <a>\n"}};
  for (const auto& each : cases) {
    const Inputs inputs{{scratch.file(each.second)}};
    with_each_fault(
        [&](Faults& faults) { EXPECT_EQ(faults.ask(each.first, inputs).rows, (Rows{"2|a|", "1|b|"})); });
  }
}

TEST(Faults, ADecompressorThatGetsNoMemoryFailsTheRun) {
  Scratch scratch;
  for (const auto compress : {gzip, zstd, xz, bzip2}) {
    const Inputs inputs{{scratch.file(compress("a\nb\n") + compress("a\n"))}};
    with_each_fault(
        [&](Faults& faults) { EXPECT_EQ(faults.ask({}, inputs, {32 * kMiB}).rows, (Rows{"2|a|", "1|b|"})); });
  }
}

TEST(Faults, AFailedSaveLeavesTheOldFileAndNothingElse) {
  Scratch scratch;
  const Inputs inputs{{scratch.file(text_of(Dice(2).records(Shape::common_prefix, 2000)))}};
  const std::string path = scratch.new_path();
  save_to({path}, {}, inputs);
  const std::string whole = read_file(path);
  with_each_fault([&](Faults& faults) {
    Scratch target;
    const Destination destination{target.file("old")};
    const bool saved = faults.lets_succeed([&] { save_to(destination, {}, inputs, {.system = &faults}); });
    EXPECT_TRUE(read_file(destination.path) == (saved ? whole : "old"));
    EXPECT_EQ(entries_in(target.folder()), 1U);
  });
}

TEST(Faults, AFailedSaveLeavesAllTheOldShardsAndNothingElse) {
  Scratch scratch;
  const Inputs inputs{{scratch.file("a\nb\nc\nd\n")}};
  with_each_fault([&](Faults& faults) {
    Scratch target;
    const std::array shards{target.file("s.0", "old"), target.file("s.1", "old"), target.file("s.2", "old")};
    const Destination destination{.path = target.folder() + "/s", .shards = shards.size()};
    const bool saved = faults.lets_succeed([&] { save_to(destination, {}, inputs, {.system = &faults}); });
    for (const std::string& shard : shards) EXPECT_EQ(read_file(shard) == "old", !saved) << shard;
    EXPECT_EQ(entries_in(target.folder()), shards.size());
  });
}

TEST(Faults, ShardsAreSavedAndMerged) {
  Scratch scratch;
  const Records records = Dice(3).records(Shape::few_keys, 200);
  const Query query{.keys = {"1"}, .measures = kEveryMeasure, .reading = kBarredFields};
  const Inputs inputs{{scratch.file(text_of(records))}};
  const Rows expected = Model(query, records).rows();
  const Destination destination{.path = scratch.new_path(), .shards = 2};
  const Inputs shards{{destination.path + ".0"}, {destination.path + ".1"}};
  with_each_fault([&](Faults& faults) {
    faults.during([&] { save_to(destination, query, inputs, {.system = &faults}); });
    EXPECT_TRUE(same_rows(faults.ask({}, shards).rows, expected));
  });
}

// Keeps the latest result. Once that has all the records, it stops the run.
struct Snapshots final : RowSink {
  explicit Snapshots(uint64_t all_records) : records(all_records) {}

  void begin(const Header& header) override {
    latest.rows.clear();
    latest.begin(header);
  }
  void row(const Row& row) override { latest.row(row); }
  void end() override {
    if (latest.total >= records) source.request_stop();
  }

  uint64_t records;
  Answer latest;
  std::stop_source source;
};

TEST(Faults, Following) {
  const Records records = numbered_keys(150, 4000);
  const std::string text = text_of(records);
  const Rows expected = Model({}, records).rows();
  const Following following{.interval = std::chrono::milliseconds(1), .window = std::chrono::hours(1)};
  Scratch scratch;
  const Inputs inputs{{scratch.file(text)}};
  for (const Conditions& conditions : {Conditions{kMiB}, {8 * kMiB, Strategy::automatic, 2}}) {
    with_each_fault([&](Faults& faults) {
      Snapshots snapshots(records.size());
      Options options = conditions.options();
      options.stop = snapshots.source.get_token();
      faults.during([&] {
        try {
          live::follow({}, inputs, snapshots, following, options, {&faults});
        } catch (const Error& error) {
          if (error.kind() != Error::Kind::cancelled) throw;
        }
      });
      EXPECT_TRUE(same_rows(snapshots.latest.rows, expected));
    });
  }
}

TEST(Faults, ACounterStartsAfreshAfterAFailure) {
  Records records = numbered_keys(2000, 300);
  records.insert(records.begin() + 100, 2, {std::string(16 * kKiB, 'k')});
  const Rows expected = Model({}, records).rows();
  for (const Strategy strategy : {Strategy::automatic, Strategy::sort}) {
    with_each_fault([&](Faults& faults) {
      const Options options = Conditions{kMiB, strategy}.options();
      engine::TunedCounter counter = faults.during([&] { return engine::TunedCounter(options, {&faults}); });
      Answer answer;
      const auto count = [&] {
        answer.rows.clear();
        for (const Record& record : records) counter.add(record.key, 1);
        counter.finish(answer, {});
      };
      if (!faults.lets_succeed(count)) count();
      EXPECT_TRUE(same_rows(answer.rows, expected));
      EXPECT_EQ(answer.total, records.size());
    });
  }
}

// The leaders come after the table has filled, so the top takes two passes.
std::string text_for_two_passes() {
  std::string text;
  for (int i = 0; i < 240; ++i) text += concat("early", i % 20, '\n');
  for (int i = 0; i < 8000; ++i) text += concat(std::string(60, 'f'), i, '\n');
  for (int i = 0; i < 50; ++i) text += "late\n";
  return text;
}

Rows top_with_change_between_passes(const std::string& path, const std::function<void()>& change) {
  Options options = Conditions{}.options();
  bool changed = false;
  options.on_progress = [&](const Progress& progress) {
    const bool all_read = progress.bytes_total != 0 && progress.bytes_done >= progress.bytes_total;
    if (all_read && !std::exchange(changed, true)) change();
  };
  Answer answer;
  EXPECT_EQ(run({.order = {.top = 1}}, Inputs{{path}}, answer, options).passes, 2U);
  return answer.rows;
}

TEST(Faults, AFileThatChangesBetweenPassesIsNeverMiscounted) {
  Scratch scratch;
  const std::string text = text_for_two_passes();
  std::string path;
  const std::vector<std::function<void()>> harmless{
      [&] { std::ofstream(path, std::ios::app) << text; },
      [&] { std::filesystem::rename(scratch.file("other\n"), path); },
      [&] { std::filesystem::remove(path); }};
  for (const auto& change : harmless) {
    path = scratch.file(text);
    EXPECT_EQ(top_with_change_between_passes(path, change), Rows{"50|late|"});
  }

  const std::vector<std::pair<std::function<void()>, std::string_view>> cases{
      {[&] { std::filesystem::resize_file(path, text.size() - 1); }, "was truncated"},
      {[&] { std::ofstream(path) << text.substr(0, text.size() - 5) << "fate\n"; },
       "changed between two passes"},
  };
  for (const auto& [change, message] : cases) {
    path = scratch.file(text);
    expect_error(Error::Kind::failure, message,
                 [&, &act = change] { top_with_change_between_passes(path, act); });
  }
}

TEST(Cancellation, EndsEveryPhase) {
  Scratch scratch;
  const Inputs inputs{{scratch.file(text_of(Dice(3).records(Shape::long_keys, 600)))}};
  using enum Progress::Phase;
  for (const Strategy strategy : {Strategy::automatic, Strategy::sort}) {
    for (const Progress::Phase phase : {reading, merging, ordering}) {
      std::stop_source source;
      Options options = Conditions{4 * kMiB, strategy, 2}.options();
      options.stop = source.get_token();
      options.on_progress = [&](const Progress& progress) {
        if (progress.phase == phase && progress.bytes_total != 0) source.request_stop();
      };
      Answer answer;
      expect_error(Error::Kind::cancelled, "cancelled", [&] { run(kEveryLine, inputs, answer, options); });
    }
  }
}

TEST(Cancellation, EndsTheWaitOnAnIdlePipe) {
  for (const size_t lines : {0, 1, 50'000}) {
    Scratch scratch;
    std::stop_source source;
    Options options = Conditions{.memory = 8 * kMiB, .threads = 3}.options();
    options.stop = source.get_token();
    const std::jthread later([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
      source.request_stop();
    });
    const Inputs inputs{{scratch.idle_pipe(std::string(lines, '\n'))}};
    Answer answer;
    expect_error(Error::Kind::cancelled, "cancelled", [&] { run({}, inputs, answer, options); });
  }
}

TEST(Cancellation, AFailureInOneThreadEndsAnothersWaitOnAnIdlePipe) {
  Scratch scratch;
  std::string text;
  for (int i = 0; i < 5000; ++i) text += "{\"a\":1}\n";
  const Query query{.keys = {"a"}, .reading = {.format = Format::json, .strict = true}};
  const Inputs inputs{{scratch.idle_pipe(text)}, {scratch.file(text + "junk\n")}};
  expect_error(Error::Kind::failure,
               ":5001:", [&] { ask(query, inputs, {.memory = 64 * kMiB, .threads = 2}); });
}

}  // namespace
}  // namespace tallyho::testing
