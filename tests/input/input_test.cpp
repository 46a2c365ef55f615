// Archives, encodings and long records, through whole runs.
#include "support/archives.hpp"
#include "support/dice.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "tallyho/units.hpp"

namespace tallyho::testing {
namespace {

using namespace std::string_literals;

struct Kind {
  std::string (*compress)(std::string);
  size_t magic_size;    // With a change in these bytes, it is taken for text.
  size_t shortest_cut;  // And so it is with fewer than these.
};
constexpr std::array<Kind, 4> kKinds{{{gzip, 2, 2}, {zstd, 4, 2}, {xz, 6, 2}, {bzip2, 10, 4}}};
const Conditions kRoomForWindows{16 * kMiB};

// Reads a byte at a time, as from a slow pipe.
struct Trickle final : os::System {
  ssize_t read(int file, void* bytes, size_t /*size*/) override { return System::read(file, bytes, 1); }
};

// The rows are the same from a file and from a trickle.
void expect_rows(const Query& query, const std::string& bytes, const Rows& expected, Conditions conditions) {
  Scratch scratch;
  Trickle trickle;
  conditions.system = &trickle;
  EXPECT_TRUE(same_rows(ask(query, {{scratch.file(bytes)}}, conditions).rows, expected));
  EXPECT_TRUE(same_rows(ask(query, {{scratch.pipe(bytes)}}, conditions).rows, expected));
}

// A run that fails in `memory` must name a budget with which it succeeds.
void expect_good_advice(size_t memory, std::string_view cause, const auto& make_inputs,
                        const Query& query = {}) {
  const std::string message = failure_of([&] { ask(query, make_inputs(), {memory}); }).value_or("no failure");
  ASSERT_NE(message.find(cause), std::string::npos) << message;
  constexpr std::string_view kAdvice = "needs --memory ";
  ASSERT_NE(message.find(kAdvice), std::string::npos) << message;
  const size_t advised = parse_size(message.substr(message.find(kAdvice) + kAdvice.size()));
  for (const unsigned threads : {1U, 4U}) {
    EXPECT_EQ(failure_of([&] { ask(query, make_inputs(), {.memory = advised, .threads = threads}); }),
              std::nullopt)
        << message;
  }
}

TEST(Archives, MayHaveManyMembersAndPadding) {
  for (const auto [compress, magic_size, shortest_cut] : kKinds) {
    const std::string bytes = compress("") + compress("a\nb") + compress("") + compress("c\na\n");
    for (const size_t zeros : {0, 1, 600}) {
      expect_rows({}, bytes + std::string(zeros, '\0'), {"2|a|", "1|bc|"}, kRoomForWindows);
    }
  }
}

TEST(Archives, GzipHeadersMayHaveEveryPart) {
  constexpr size_t kFlags = 3;
  constexpr size_t kFixedPart = 10;
  std::string member = gzip("a\n");
  member[kFlags] = 4 | 8 | 16;  // An extra field, a name and a comment.
  member.insert(kFixedPart, "\6\0BC\2\0xyaccess.log\0rotated\0"s);
  expect_rows({}, member + member, {"2|a|"}, {});
}

TEST(Archives, ZstdMayStartWithAnySkippableFrame) {
  for (const char first : {'\x50', '\x5F'}) {
    expect_rows({}, first + "\x2A\x4D\x18\1\0\0\0x"s + zstd("a\n"), {"1|a|"}, kRoomForWindows);
  }
}

TEST(Archives, TextMayStartAsTheyDo) {
  for (const std::string text : {"(", "BZh", "BZh9 1AY", "P*M"}) {
    expect_rows({}, text, {"1|" + text + '|'}, {});
  }
}

TEST(Archives, EveryCutIsAnError) {
  Scratch scratch;
  for (const auto [compress, magic_size, shortest_cut] : kKinds) {
    const std::string member = compress("one\ntwo\ntwo\ntwo\n");
    for (size_t size = shortest_cut; size < 2 * member.size(); ++size) {
      if (size == member.size()) continue;
      SCOPED_TRACE(size);
      const Inputs inputs{{scratch.file("cut", (member + member).substr(0, size))}};
      expect_error(Error::Kind::failure, "data is cut short", [&] { ask({}, inputs, kRoomForWindows); });
    }
    for (const char* const garbage : {"\n", "text that was appended\n"}) {
      const Inputs inputs{{scratch.file(member + garbage)}};
      expect_error(Error::Kind::failure, concat("what follows it from byte ", member.size() + 1, " is not"),
                   [&] { ask({}, inputs, kRoomForWindows); });
    }
  }
}

TEST(Archives, AChangedByteIsAnErrorOrHarmless) {
  Scratch scratch;
  Dice dice(1);
  for (const auto [compress, magic_size, shortest_cut] : kKinds) {
    const std::string member = compress("one\ntwo\ntwo\ntwo\n");
    for (size_t at = magic_size; at < 2 * member.size(); ++at) {
      std::string bytes = member + member;
      bytes[at] = static_cast<char>(bytes[at] ^ 1 << dice.below(8));
      const std::string path = scratch.file("changed", bytes);
      const std::optional<std::string> message = failure_of(
          [&] { EXPECT_EQ(ask({}, {{path}}, kRoomForWindows).rows, (Rows{"6|two|", "2|one|"})) << at; });
      EXPECT_NE(message.value_or(path).find(path), std::string::npos) << *message;
    }
  }
}

TEST(Archives, AWindowThatDoesNotFitNamesABudgetThatDoes) {
  Scratch scratch;
  const std::string text = text_of(Dice(2).records(Shape::common_prefix, 2000));
  for (const auto compress : {zstd, xz, bzip2}) {
    const std::string bytes = compress(text);
    expect_good_advice(kMiB, "decompressing", [&] { return Inputs{{scratch.file(bytes)}}; });
    expect_good_advice(kMiB, "decompressing", [&] { return Inputs{{scratch.pipe(bytes)}}; });
    expect_good_advice(kMiB, "decompressing", [&] { return Inputs{{scratch.file(gzip(bytes))}}; });
    // Only the first pipe can be looked at beforehand.
    expect_good_advice(2 * kMiB, "window",
                       [&] { return Inputs{{scratch.pipe("a\n")}, {scratch.pipe(bytes)}}; });
  }
  expect_good_advice(kMiB, "decompressing", [&] { return Inputs{{scratch.pipe(xz(gzip(text)))}}; });
  expect_good_advice(2 * kMiB, "window", [&] { return Inputs{{scratch.file(zstd("a\n") + zstd(text))}}; });
}

TEST(Records, OneThatDoesNotFitNamesItsLineAndABudgetThatDoes) {
  Scratch scratch;
  for (const size_t size : {70'000, 300'000}) {
    const std::string record = concat(R"({"a":")", std::string(size, 'k'), "\"}");
    for (const Query& query : {Query{}, Query{.keys = {"a"}}}) {
      for (const char* const rest : {"", "\r\n{}\n"}) {
        expect_good_advice(kMiB, ":1: ", [&] { return Inputs{{scratch.file(record + rest)}}; }, query);
        expect_good_advice(
            kMiB, ":3: ", [&] { return Inputs{{scratch.pipe("{}\n{}\n" + record + rest)}}; }, query);
      }
    }
  }
}

TEST(Records, NulPaddingThatDoesNotFitIsNamed) {
  Scratch scratch;
  const auto inputs = [&] { return Inputs{{scratch.file(std::string(100'000, '\0') + "a=1 b=2\n")}}; };
  for (const char* key : {"1", "a"}) expect_good_advice(kMiB, "NUL padding", inputs, {.keys = {key}});
}

TEST(Encodings, CharactersMayBeCutAnywhere) {
  const Rows expected{"2|é😀|", "1|a|"};
  const std::string little = "\xE9\0\x3D\xD8\0\xDE\r\0\n\0a\0\n\0\xE9\0\x3D\xD8\0\xDE"s;
  std::string big = little;
  for (size_t i = 0; i < big.size(); i += 2) std::swap(big[i], big[i + 1]);
  for (const size_t chunk_size : {1, 2, 3, 5, 17, 0}) {
    const Conditions conditions{.memory = 8 * kMiB, .threads = 2, .chunk_size = chunk_size};
    SCOPED_TRACE(conditions.text());
    for (const std::string& bytes : {"\xFF\xFE" + little, "\xFE\xFF" + big, "\xEF\xBB\xBFé😀\na\né😀"s}) {
      expect_rows({}, bytes, expected, conditions);
      expect_rows({}, gzip(bytes), expected, conditions);
      expect_rows({.reading = {.encoding = "LATIN1"}}, bytes, expected,
                  conditions);  // The mark knows better.
    }
    expect_rows({.reading = {.encoding = "UTF-16BE"}}, big, expected, conditions);
    expect_rows({.reading = {.encoding = "LATIN1"}}, "\xE9\n\xE9", {"2|é|"}, conditions);
    // This converter holds each letter back, in case a combining mark follows.
    expect_rows({.reading = {.encoding = "CP1258"}}, "a\na", {"2|a|"}, conditions);
  }
}

TEST(Encodings, BrokenTextIsAnError) {
  Scratch scratch;
  for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string_view>>{
           {"\xFF\xFEx\0y"s, "ends inside a character"},
           {"\xFF\xFEx\0\x3D\xD8"s, "ends inside a character"},
           {"\xFF\xFEx\0\x3D\xD8y\0"s, "byte 5 is not valid UTF-16"}}) {
    const Inputs inputs{{scratch.file(bytes)}};
    expect_error(Error::Kind::failure, message, [&] { ask({}, inputs); });
  }
}

TEST(InputLists, GiveBackWhatTheyTook) {
  Inputs inputs;
  for (size_t i = 0; i < 200; ++i) {
    inputs.push_back({concat(std::string(i / 20 * 50, '/'), i * i), i % 7 == 3, i % 11 == 5 ? "name" : ""});
  }
  const InputList list = inputs;
  ASSERT_EQ(list.size(), inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    EXPECT_EQ(list[i].path, inputs[i].path);
    EXPECT_EQ(list[i].name, inputs[i].name);
    EXPECT_EQ(list.is_baseline(i), inputs[i].baseline);
  }
}

TEST(Pipes, OneThatIsNamedTwiceIsRefused) {
  Scratch scratch;
  const Input twice{scratch.pipe("a\n")};
  const Inputs inputs{{scratch.pipe("b\n")}, twice, twice};
  expect_error(Error::Kind::usage, "named twice", [&] { ask({}, inputs); });
}

TEST(Pipes, TheWaitForAWriterCanBeCancelled) {
  Scratch scratch;
  const std::string path = scratch.new_path();
  ASSERT_EQ(mkfifo(path.c_str(), S_IRUSR), 0);
  std::stop_source source;
  source.request_stop();
  Answer answer;
  expect_error(Error::Kind::cancelled, "cancelled",
               [&] { run({}, {{path}}, answer, {.stop = source.get_token()}); });
}

TEST(Files, AnEmptyOneStaysEmptyForTheRun) {
  Scratch scratch;
  const Inputs inputs{{scratch.file("")}, {scratch.file("a\n")}};
  Options options;
  options.on_progress = [&](const Progress& progress) {
    if (progress.bytes_done != 0) std::ofstream(inputs[0].path) << "late\n";
  };
  Answer answer;
  run({}, inputs, answer, options);
  EXPECT_EQ(answer.rows, Rows{"1|a|"});
}

TEST(Files, OneThatIsRotatedAwayIsStillRead) {
  Scratch scratch;
  const Inputs inputs{{scratch.file("a\n")}, {scratch.file("b\n")}};
  Options options;
  options.on_progress = [&](const Progress& progress) {
    if (progress.bytes_total == 0) return;
    std::filesystem::remove(inputs[1].path);
    std::ofstream(inputs[1].path) << "new\n";
  };
  Answer answer;
  run({}, inputs, answer, options);
  EXPECT_EQ(answer.rows, (Rows{"1|a|", "1|b|"}));
  EXPECT_EQ(std::filesystem::file_size(inputs[1].path), 4);
}

TEST(Files, LinesMayEndInCarriageReturns) {
  const std::string first(5000, 'x');
  expect_rows({}, first + "\ra\ra\n", {"2|a|", "1|" + first + '|'}, {});
  expect_rows({}, "a\rb\rc\na\rb\rc\n", {"2|a\rb\rc|"}, {});
}

TEST(Ranges, OneThatEndsBeforeItBeginsIsRefused) {
  Scratch scratch;
  const Inputs inputs{{scratch.file("a\nb\n"), false, "", {{3, 1}}}};
  expect_error(Error::Kind::usage, "before it begins", [&] { ask({}, inputs); });
}

TEST(Ranges, ShareAnyFileOutWhereverItIsCut) {
  Scratch scratch;
  const std::vector<std::pair<Query, std::string>> cases{
      {{}, "\xEF\xBB\xBFone\r\n\ntwo\none"},
      {{}, "one\rtwo\rone\n"},
      {{}, gzip("one\ntwo\n")},
      {{.split = Split::words}, "one two\nthree one\n"},
      {{.ngrams = 2}, "one\ntwo\nthree\n"},
      {{.keys = {"b"}, .reading = {.format = Format::tsv}}, "a\tb\n1\tx\n2\ty\n"},
      {{.keys = {"b"}, .reading = {.format = Format::csv}}, "a,b\n1,\"x\n2,y\"\n3,z\n"},
      {{.keys = {"b"}}, "#Fields: a b\n1 x\n#Fields: b a\ny 2\n"},
  };
  for (const auto& [query, bytes] : cases) {
    const std::string path = scratch.file(bytes);
    const Answer whole = ask(query, {{path}});
    for (size_t cut = 1; cut <= bytes.size(); ++cut) {
      const Answer shared =
          ask(query, {{path, false, "", {{0, cut}}}, {path, false, "", {{cut, bytes.size()}}}});
      EXPECT_EQ(shared.rows, whole.rows) << cut;
      EXPECT_EQ(shared.summary.records, whole.summary.records) << cut;
    }
  }
}

}  // namespace
}  // namespace tallyho::testing
