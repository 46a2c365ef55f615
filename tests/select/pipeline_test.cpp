#include "select/pipeline.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/fail.hpp"
#include "select/diagnosis.hpp"
#include "select/ngram_stitcher.hpp"
#include "select/recognition.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "support/words.hpp"
#include "values/key.hpp"

namespace tallyho::testing {
namespace {

using Kind = Measure::Kind;
using Rows = std::vector<std::string>;

// One input's way through the stage, read in pieces of a given size.
class Trial : KeySink {
 public:
  Trial(const Query& query, std::string_view text, size_t piece, bool baseline = false)
      : projection(query), every_(query.every.has_value()) {
    Budget for_the_head(kMiB);
    const auto layout = select::recognize(projection, "-", {Padded(text).view()}, for_the_head);
    text.remove_prefix(layout->header_size);
    const auto cutter = select::make_cutter(projection, *layout);
    select::Pipeline pipeline(projection, budget);
    need = budget.need();
    select::NgramStitcher stitcher(projection, budget);
    input::Context context;
    for (size_t start = 0, at = 0; at < text.size() && fatal.empty(); at += piece) {
      const size_t cut = cutter->cut(Padded(text.substr(at, piece)).view());
      const bool last = at + piece >= text.size();
      if (cut == std::string_view::npos && !last) continue;
      const size_t end = last ? text.size() : at + cut;
      const Padded chunk(text.substr(start, end - start));
      const select::ChunkReport report =
          pipeline.process({chunk.view(), 0, 0, context}, "-", *layout, baseline, *this);
      stitcher.join(report.edges, baseline, *this);
      add_up(report);
      context = cutter->context();
      start = end;
    }
    std::ranges::sort(rows);
  }

  std::string counts() const {
    return concat(total.records, " records, ", total.skipped, " skipped, ", total.passed_over,
                  " passed over");
  }

  Budget budget{64 * kMiB};
  select::Projection projection;
  Rows rows;  // "field|field=value=value", sorted.
  Need need;
  uint64_t lines = 0;
  Totals total;
  std::string problem;  // "line: reason"
  std::string fatal;

 private:
  void add(const KeyBatch& batch) override {
    Budget unmetered(kMiB);
    Arena arena(unmetered);
    std::vector<std::string_view> fields(projection.key_names.size());
    for (size_t i = 0; i < batch.keys.size(); ++i) {
      split_key(batch.keys[i], fields, arena);
      std::string& row = rows.emplace_back();
      for (size_t f = 0; f < fields.size(); ++f) {
        row += f > 0 ? "|" : "";
        row += every_ && f == 0 ? std::to_string(time_of_field(fields[f])) : fields[f];
      }
      for (const Values& values : batch.values) row += '=' + value_text(values, i);
    }
  }

  static std::string value_text(const Values& values, size_t row) {
    if (values.texts != nullptr) return std::string(values.texts[row]);
    return values.numbers[row] == kNoDecimal
               ? ""
               : concat(static_cast<int64_t>(values.numbers[row] / kDecimalOne));
  }

  void add_up(const select::ChunkReport& report) {
    const auto describe = [&](const Problem& found) {
      return concat(lines + found.line + 1, ": ", found.reason);
    };
    if (report.problem && problem.empty()) problem = describe(*report.problem);
    if (report.fatal) fatal = describe(*report.fatal);
    lines += report.lines;
    total.add(report.totals);
  }

  bool every_;
};

constexpr std::array<size_t, 3> kPieceSizes{1, 9, kMiB};

Query where(const std::string& filter, bool ignore_case = false) {
  return {.keys = {"1"}, .ignore_case = ignore_case, .filters = {.where = {filter}}};
}

TEST(Pipeline, MakesTheKeysAndValuesAskedFor) {
  struct Case {
    Query query;
    std::string text;
    Rows rows;
  };
  const std::string statuses = "a 200\nb 503\nc 5xx\nd 5000\ne -\nf -1e30\n";
  const std::vector<Case> cases{
      {{}, "b\n\na", {"", "a", "b"}},
      {{.keys = {"3", "1", "1"}}, "a b c\nd\n", {"c|a|a", "|d|d"}},
      {{.keys = {"2"}, .ignore_case = true, .per = "1"}, "É Maß\n", {"é|mass"}},
      {{.keys = {"1", "1"}, .replacements = {{"a", "aa"}, {"b", "C"}}}, "ab\n", {"aaC|aaC"}},
      {{.filters = {.grep = {"x", "[ab]"}, .exclude = {"^b"}}}, "ax\nbx\ncx\na\n", {"ax"}},
      {where("2=5xx"), statuses, {"b"}},
      {where("2!=5xx"), statuses, {"a", "c", "d", "e", "f"}},
      {where("2 == 200"), statuses, {"a"}},
      {where("2>=503"), statuses, {"b", "d"}},
      {where("2>503"), statuses, {"d"}},
      {where("2<=200"), statuses, {"a", "f"}},
      {where("2 ~ ^5.*0$"), statuses, {"d"}},
      {where("2!~[0-9]"), statuses, {"e"}},
      {where("2="), "a\nb c\n", {"a"}},
      {where("2=\"x\""), "a x\nb \"x\"\nc y\n", {"a", "b"}},
      {where("2=MASS", true), "a Maß\nb mas\n", {"a"}},
      {where("2=x=<y"), "a x=<y\nb x\n", {"a"}},
      {{.regex = "b+"}, "abbc\nc\n", {"bb"}},
      {{.regex = "(a)?(b)"}, "ab\nb\n", {"a|b", "|b"}},
      {{.regex = R"((\w) (?<n>\d))", .measures = {{Kind::sum, "n"}}}, "a 1\n", {"a=1"}},
      {{.regex = R"(took (\d))", .measures = {{Kind::sum, "1"}}}, "took 1\n", {"=1"}},
      {{.regex = R"((\w) (\d))", .per = "2"}, "a 1\n", {"1|a"}},
      {{.keys = {"k", "1"}, .regex = R"(id(\d))"}, "k=a m=id1\nk=b m=x\n", {"a|1"}},
      {{.measures = {{Kind::max, "2"}, {Kind::distinct, "2"}}}, "a 7\na -\n", {"=7=7", "=="}},
      {{.split = Split::tokens, .replacements = {{",$", ""}}}, "a, b,c\n", {"a", "b,c"}},
      {{.keys = {"2"}, .ngrams = 2, .measures = {{Kind::sum, "3"}}, .per = "1"},
       "g a.b.c 1\nh d 2\nh e.f 3\n",
       {"g|a b=1", "g|b c=1", "h|e f=3"}},
      {{.keys = {"2"}, .split = Split::words, .ignore_case = true, .per = "1"},
       "G Maß.Ж\n",
       {"g|mass", "g|ж"}},
      {{.ngrams = 2, .filters = {.exclude = {"#"}}}, "a\nb\n# c\nd\r\n\ne\n#\n#\nf\n", {"a b", "d e"}},
      {{.keys = {"m"}, .ngrams = 2},
       R"({"m":[{"role":"a\nb c","n":1,"o" : ["d e"]},"f\\",null]})"
       "\n"
       R"({"m":"[g h]"})",
       {"a b", "b c", "d e", "g h"}},
      {{.keys = {"m"}, .split = Split::words}, R"({"m":[1,2]})", {"1", "2"}},
      {{.split = Split::words, .reading = {.format = Format::json}}, R"({"a":"\u00e9","b":[1]})", {"é"}},
      {{.split = Split::words},
       "❤\uFE0F's co\u00ADop a\u200Cb\u200C e\u0301 #\uFE0F\u20E3",
       {"a\u200Cb", "coop", "s", "é"}},
      {{.keys = {"2"}, .split = Split::words, .ignore_case = true, .per = "1"}, "A’ L’EAU\n", {"a’|l'eau"}},
      {{.split = Split::words, .replacements = {{"’s$", ""}}, .ignore_case = true}, "l’eau’s", {"l'eau"}},
      {{.regex = R"(^(?<ts>\d+) (\w))", .every = std::chrono::seconds(60)},
       "119 a\n120 b\n",
       {"120|b", "60|a"}},
  };
  for (const Case& test : cases) {
    for (const size_t piece : kPieceSizes) {
      EXPECT_EQ(Trial(test.query, test.text, piece).rows, test.rows) << test.text;
    }
  }
}

TEST(Pipeline, ReadsDatesInTheOrderThatATableShowsOrStops) {
  const Query query{.keys = {"k"}, .filters = {.since = "2024-02-01"}};
  for (const size_t piece : kPieceSizes) {
    const auto read = [&](const std::string& rows) { return Trial(query, "time,k\n" + rows, piece); };
    EXPECT_EQ(read("05/01/2024,a\n01/05/2024,b\n25/01/2024,c\n").rows, Rows{"b"});
    EXPECT_EQ(read("05/01/2024,a\n01/05/2024,b\n01/25/2024,c\n").rows, Rows{"a"});
    for (const char* rows : {"05/01/2024,a\n", "05/01/2024,a\n25/01/2024,b\n01/25/2024,c\n"}) {
      EXPECT_NE(read(rows).fatal.find("'05/01/2024' is ambiguous"), std::string::npos) << rows;
    }
  }
  std::string text = "time,k\n";
  while (text.size() <= formats::kHeadSize) text += "25/01/2024,a\n";
  EXPECT_NE(Trial(query, text + "01/25/2024,b\n", kMiB).fatal.find("another order"), std::string::npos);
}

TEST(Pipeline, TimeBoundsLeaveABaselineAlone) {
  const Query query{.keys = {"k"},
                    .filters = {.since = "1970-01-01T00:01:00Z", .until = "1970-01-01T00:02:00Z"}};
  const std::string text = "t=59.9 k=a\nt=60 k=b\nt=120 k=c\n";
  EXPECT_EQ(Trial(query, text, kMiB).rows, Rows{"b"});
  EXPECT_EQ(Trial(query, text, kMiB, true).rows, (Rows{"a", "b", "c"}));
}

TEST(Pipeline, ReportsTheFirstProblemWhereverChunksEnd) {
  Query query{.measures = {{Kind::sum, "n"}, {Kind::min, "n"}},
              .reading = {.format = Format::json},
              .filters = {.exclude = {"#"}, .since = "1970-01-01T00:00:00Z"}};
  const std::string text = "# dropped\n\n{\"t\":1,\"n\":\"12xy\"}\n{\"t\":\"soon\"}\ncut\n{\"t\":1,\"n\":2}";
  for (const size_t piece : kPieceSizes) {
    query.reading.strict = false;
    const Trial trial(query, text, piece);
    EXPECT_EQ(trial.counts(), "5 records, 2 skipped, 1 passed over");
    EXPECT_EQ(trial.lines, 5U);
    EXPECT_EQ(trial.problem, "3: '12xy' is not a number");
    EXPECT_EQ(trial.fatal, "");
    query.reading.strict = true;
    EXPECT_EQ(Trial(query, text, piece).fatal, trial.problem);
  }
}

TEST(Pipeline, LimitsAreFatalAndHaveALine) {
  const std::string slow = "(*LIMIT_MATCH=100)^(a+)+$";
  const std::string text = "1\n1e20\n" + std::string(30, 'a') + "b\n";
  const std::vector<std::pair<Query, std::string>> cases{
      {{.measures = {{Kind::sum, "1"}}, .filters = {.exclude = {slow}}}, "2: '1e20' is too large"},
      {{.filters = {.exclude = {slow}}}, "3: the pattern"},
      {{.replacements = {{slow, ""}}}, "3: the pattern"},
      {{.split = Split::words, .replacements = {{slow, ""}}}, "3: the pattern"},
  };
  for (const auto& [query, start] : cases) {
    for (const size_t piece : kPieceSizes) {
      EXPECT_EQ(Trial(query, text, piece).fatal.substr(0, start.size()), start);
    }
  }
}

TEST(Projection, FailsForAFieldThatNoRecordHas) {
  const auto check = [](const Query& query, std::string_view text) {
    Trial trial(query, text, 1);
    trial.total.names = {"status"};
    select::check_totals(trial.projection, trial.total);
  };
  EXPECT_NO_THROW(check({.keys = {"2"}}, ""));
  EXPECT_NO_THROW(check({.keys = {"2"}, .filters = {.exclude = {"b"}}}, "a\na b\n"));
  expect_error(Error::Kind::failure, "-d",
               [&] { check({.keys = {"2"}, .filters = {.grep = {"x"}}}, "a,b\n"); });
  expect_error(Error::Kind::failure, "'status'", [&] { check({.keys = {"stauts"}}, "{\"status\":1}\n"); });
}

TEST(Projection, NamesTheKeyColumns) {
  const std::vector<std::tuple<Query, Rows, bool>> cases{
      {{}, {"key"}, true},
      {{.keys = {"\"2024\"", "7"}, .per = "g"}, {"g", "2024", "7"}, true},
      {{.regex = "(?<a>x)(y)"}, {"a", "2"}, true},
      {{.measures = {{Kind::sum, "1"}}}, {}, false},
      {{.every = std::chrono::seconds(1)}, {"time"}, false},
  };
  for (const auto& [query, names, has_key] : cases) {
    const select::Projection projection(query);
    EXPECT_EQ(projection.key_names, names);
    EXPECT_EQ(projection.has_key(), has_key);
  }
}

TEST(Projection, RefusesWhatHasNoMeaning) {
  const std::vector<std::pair<Query, std::string>> cases{
      {{.keys = {"0"}}, "'0'"},
      {{.keys = {""}}, "empty"},
      {{.keys = {"2"}, .regex = "(a)"}, "has 1"},
      {{.keys = {"1", "2"}, .split = Split::words}, "one field"},
      {{.ngrams = 1000}, "1 to 256"},
      {{.replacements = {{"a", "b"}}, .measures = {{Kind::sum, "1"}}}, "--replace"},
      {{.measures = {{Kind::percentile, "1", "101"}}}, "'101'"},
      {{.per = "1", .every = std::chrono::seconds(1)}, "--per and --every"},
      {where("status"), "FIELD OP VALUE"},
      {where("==1"), "empty"},
      {where("bytes>1k"), "'1k'"},
  };
  for (const auto& test : cases) {
    expect_error(Error::Kind::usage, test.second, [&] { const select::Projection projection(test.first); });
  }
}

Rows model_ngrams(std::string_view text, Split split, size_t n) {
  const Rows words = model_keys(text, split);
  Rows ngrams;
  for (size_t first = 0; first + n <= words.size(); ++first) {
    std::string& ngram = ngrams.emplace_back(words[first]);
    for (size_t i = 1; i < n; ++i) ngram += ' ' + words[first + i];
  }
  std::ranges::sort(ngrams);
  return ngrams;
}

TEST(Pipeline, FoldsLongTextsWordByWord) {
  std::string text;
  for (int i = 0; i < 3000; ++i) text += "Maß—МИР三";
  text += std::string(10'000, 'A');
  const Rows rows = Trial({.split = Split::words, .ignore_case = true}, text, kMiB).rows;
  ASSERT_EQ(rows.size(), 9001U);
  EXPECT_EQ(rows[0], std::string(10'000, 'a'));
  for (const char* word : {"mass", "мир", "三"}) EXPECT_EQ(std::ranges::count(rows, word), 3000);
}

TEST(Pipeline, NgramsDoNotDependOnChunks) {
  std::mt19937 random(1);
  for (int round = 0; round < 120; ++round) {
    Query query{.split = round % 2 == 0 ? Split::words : Split::tokens,
                .ngrams = std::array{1U, 2U, 3U, 40U}[random() % 4]};
    if (round % 3 == 0) query.filters.grep = {""};  // Keeps every line, but reads them one by one.
    const std::string text =
        random_prose(random, 300) + random_prose(random, 300) + random_prose(random, 300);
    const Trial trial(query, text, 1 + random() % (round % 5 == 0 ? 3000 : 30));
    ASSERT_EQ(trial.rows, model_ngrams(text, query.split, query.ngrams)) << text;
    const auto breaks = static_cast<uint64_t>(std::ranges::count(text, '\n'));
    EXPECT_EQ(trial.lines, breaks);
    EXPECT_EQ(trial.total.records, breaks + (text.ends_with('\n') ? 0 : 1));
  }
}

TEST(Pipeline, NgramsSpanNoRemovedLine) {
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    const unsigned n = 2 + random() % 3;
    std::string text;
    Rows expected;
    for (int part = 0; part < 6; ++part) {
      const std::string kept = random_prose(random, random() % 20) + '\n';
      std::ranges::move(model_ngrams(kept, Split::words, n), std::back_inserter(expected));
      text += kept + "# removed\n";
    }
    std::ranges::sort(expected);
    ASSERT_EQ(Trial({.ngrams = n, .filters = {.exclude = {"#"}}}, text, 1 + random() % 60).rows, expected)
        << text;
  }
}

TEST(Pipeline, ReportsInvalidBytesAmongWordsWhereverChunksEnd) {
  const std::string text = "ok é\nÉ f\xFCr\n" + std::string(100, 'x') + "\xE4\xB8\n";
  for (const Query& query : {Query{.split = Split::words}, Query{.ngrams = 2, .ignore_case = true},
                             Query{.split = Split::words, .filters = {.grep = {"."}}}}) {
    for (const size_t piece : kPieceSizes) {
      const Trial trial(query, text, piece);
      EXPECT_EQ(trial.total.invalid_bytes, 3U);
      EXPECT_TRUE(trial.problem.starts_with("2: ")) << trial.problem;
    }
  }
  EXPECT_EQ(Trial({.split = Split::tokens}, text, kMiB).problem, "");
}

TEST(Pipeline, DeclaresTheMemoryThatItTakes) {
  constexpr size_t kChunk = 32 * kKiB;
  std::string text;
  for (const size_t words : {1, 10, 100, 300, 1300, 5}) {
    for (size_t line = 0; line < 2600 / words; ++line) {
      text += "k=";
      for (size_t i = 0; i < words; ++i) text += "Maß-МИР";
      text += " n=1\n";
    }
  }
  std::string tripled_by_folding;
  for (int i = 0; i < 8000; ++i) tripled_by_folding += "ΐ";
  const std::vector<Query> queries{
      {},
      {.keys = {"1", "2"}, .measures = {{Kind::distinct, "2"}}},
      {.ignore_case = true},
      {.keys = {"k", "n"}, .replacements = {{R"(\W)", "--"}}, .ignore_case = true},
      {.split = Split::words, .ignore_case = true},
      {.split = Split::tokens, .ngrams = 2},
      {.ngrams = 5, .ignore_case = true},
  };
  for (const Query& query : queries) {
    const Trial trial(query, query.ngrams == 0 ? text + tripled_by_folding : text, kChunk / 2);
    EXPECT_LE(trial.budget.peak(), trial.need.for_records_of(kChunk / 2)) << &query - queries.data();
    EXPECT_LE(trial.need.for_records_of(kChunk / 2), 256 * kKiB) << &query - queries.data();
  }
}

}  // namespace
}  // namespace tallyho::testing
