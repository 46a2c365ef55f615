#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

constexpr std::string_view kStamp = "2024-01-31T10:00:00.123456789Z";

std::string in_json(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    escaped += byte == '\x1b' ? "\\u001b" : concat(byte == '"' || byte == '\\' ? "\\" : "", byte);
  }
  return escaped;
}

std::string docker(std::string_view text, std::string_view stream = "stdout", bool is_partial = false) {
  return concat(R"({"log":")", in_json(text), is_partial ? "" : "\\n", R"(","stream":")", stream,
                R"(","time":")", kStamp, "\"}\n");
}

std::string cri(std::string_view text, std::string_view stream = "stdout", bool is_partial = false) {
  return concat(kStamp, ' ', stream, is_partial ? " P " : " F ", text, '\n');
}

TEST(Wrappers, EachStandsAroundEachFormat) {
  const std::string access = hit("GET /a HTTP/1.1");
  for (const auto& [field, payload] : std::initializer_list<std::array<std::string, 2>>{
           {"url", R"({"url":"/a"})"},
           {"url", "at=info url=\x1b[1m/a\x1b[0m"},
           {"url", access.substr(0, access.size() - 1)},
           {"message", "2024-01-31 10:00:00 \x1b[32mINFO\x1b[0m /a"},
           {"url", R"(2024-01-31 10:00:00 INFO {"url":"/a"})"},
       }) {
    for (const std::string& line : {
             cri(payload),
             docker(payload),
             concat("\x1b[36mweb-1  |\x1b[0m ", payload, '\n'),
             concat("web_1 | ", kStamp, ' ', payload, '\n'),
             concat("[pod/web-5d4/app] ", payload, '\n'),
             concat("[pod/web-5d4/app] ", kStamp, ' ', payload, '\n'),
             concat(kStamp, ' ', payload, '\n'),
             concat("Jan 31 10:00:00 web1 app[7]: ", payload, '\n'),
         }) {
      expect_values(field, {}, line + line, {"/a", "/a"});
    }
  }
}

TEST(Wrappers, KeepTheirNames) {
  const std::string_view payload = R"({"time":1,"log":2,"stream":3,"k":4})";
  expect_values("@ log stream k", {}, cri(payload, "stderr"), {concat(kStamp, '|', payload, "|stderr|4")});
  expect_values("time stream k", {}, docker(payload), {concat(kStamp, "|stdout|4")});
  expect_values("pod container 1", {}, "[pod/web-5d4/app] up\n", {"web-5d4|app|[pod/web-5d4/app]"});
  expect_values("container @", {}, "web-1 | {\"time\":1}\n", {"web-1|1"});
}

TEST(Wrappers, LoseALineOnlyWhereItsPayloadIsNeeded) {
  const std::string log = cri("starting") + cri(R"({"k":1})") + cri(R"({"k":2})");
  expect_values("stream", {}, log, {"stdout", "stdout", "stdout"});
  expect_values("k", {}, log, {"bad", "1", "2"});
}

TEST(Wrappers, KeepTheLinesOfAProgramThatWritesNoTimes) {
  expect_values("message", {}, "db-1  | 2024-01-31 10:00:00 INFO up\nweb-1 | ready\n", {"up", "ready"});
  expect_values("message", {},
                concat("db-1  | ", kStamp, " 2024-01-31 10:00:00 INFO up\nweb-1 | ", kStamp, " ready\n"),
                {"up", "ready"});
}

TEST(Wrappers, YieldToALogFormatThatDescribesThem) {
  expect_values("k", {.log_format = "k:$k $status"}, cri("k:a 200"), {"a"});
  expect_values("k", {.log_format = "$time_iso8601 $k F $status"}, cri("200"), {"stdout"});
}

TEST(Wrappers, JoinSplitLinesWhereverAChunkEnds) {
  for (const auto wrap : {cri, docker}) {
    std::mt19937 random(1);
    std::string text = wrap(R"({"k":"first"})", "stdout", false);
    Lines values{"stdout|first"};
    std::array<std::string, 2> value;
    std::array<std::string, 2> unwritten;
    for (size_t line = 0; line < 400 || !unwritten[0].empty() || !unwritten[1].empty(); ++line) {
      const size_t which = random() % 2;
      const std::string_view stream = which == 0 ? "stdout" : "stderr";
      if (unwritten[which].empty() && line >= 400) continue;
      if (unwritten[which].empty()) {
        value[which] = random_text(random, {"a", " P ", "\"", "\\n", "\\", "}"}, line % 50 == 0 ? 3000 : 9);
        unwritten[which] = concat(R"({"k":")", in_json(value[which]), "\"}");
      }
      const std::string part = unwritten[which].substr(0, random() % 3 == 0 ? 1 + random() % 20 : SIZE_MAX);
      unwritten[which].erase(0, part.size());
      text += wrap(part, stream, !unwritten[which].empty());
      if (unwritten[which].empty()) values.push_back(concat(stream, '|', value[which]));
    }
    for (const size_t piece : {61, 1500, 100'000}) expect_values("stream k", {}, text, values, piece);
  }
}

}  // namespace
}  // namespace tallyho::testing
