#include <gtest/gtest.h>

#include "formats/reading.hpp"
#include "support/errors.hpp"

namespace tallyho::testing {
namespace {

struct Sample {
  std::string_view program;
  std::string_view lines;
  Lines values;
};

void expect_samples(std::string_view fields, std::initializer_list<Sample> samples) {
  for (const auto& [program, lines, values] : samples) {
    SCOPED_TRACE(program);
    expect_values(fields, {}, lines, values);
    EXPECT_EQ(layout_of(asking(fields), lines)->type->name, "text");
  }
}

TEST(Plain, FindsTimeLevelAndMessage) {
  // clang-format off
  expect_samples("time level message", {
      {"log4j", "2024-01-31 10:00:00,001 WARN [IPC handler 3] a.b.Main: disk full\n",
       {"2024-01-31 10:00:00,001|warn|disk full"}},
      {"logback", "2024-01-31 10:00:00.001 [main] INFO  c.e.Main - up now\n", {"2024-01-31 10:00:00.001|info|up now"}},
      {"Spring", "2024-01-31T10:00:00.001Z  INFO 7 --- [  main] c.e.App   : up now\n",
       {"2024-01-31T10:00:00.001Z|info|up now"}},
      {"a thread named like a level", "2024-01-31 10:00:00 [system] ERROR it broke\n",
       {"2024-01-31 10:00:00|error|it broke"}},
      {"Dropwizard", "INFO  [2024-01-31 10:00:00,001] a.b.Main: up now\n", {"2024-01-31 10:00:00,001|info|up now"}},
      {"Elasticsearch", "[2024-01-31T10:00:00,001][WARN ][o.e.n.Node  ] [n1] disk full\n",
       {"2024-01-31T10:00:00,001|warn|disk full"}},
      {"Python", "2024-01-31 10:00:00,001 - shop.db - CRITICAL - it broke\n",
       {"2024-01-31 10:00:00,001|critical|it broke"}},
      {"Python with colons", "2024-01-31 10:00:00,001 ERROR:shop.db:it broke\n",
       {"2024-01-31 10:00:00,001|error|it broke"}},
      {"loguru", "2024-01-31 10:00:00.001 | SUCCESS  | app:run:12 - up now\n",
       {"2024-01-31 10:00:00.001|success|up now"}},
      {"Python with colons alone", "2024-01-31 10:00:00,001:INFO:shop:up now\n", {"2024-01-31 10:00:00,001|info|up now"}},
      {"Airflow", "[2024-01-31 10:00:00,001] {a.py:1} ERROR - it broke\n", {"2024-01-31 10:00:00,001|error|it broke"}},
      {"ClickHouse", "2024.01.31 10:00:00.000001 [ 1 ] {} <Error> it broke\n", {"2024.01.31 10:00:00.000001|error|it broke"}},
      {"RDS", "2024-01-31 10:00:00 UTC:10.0.0.1(5432):app@shop:[12]:ERROR:  it broke\n", {"2024-01-31 10:00:00 UTC|error|it broke"}},
      {"two layouts", "2024-01-31 10:00:00 INFO up now\n2024-01-31 10:00:00 - app - ERROR - it broke\n2024-01-31 10:00:00 INFO up now\n2024-01-31 10:00:00 got ERROR 5\n",
       {"2024-01-31 10:00:00|info|up now", "2024-01-31 10:00:00|error|- it broke", "2024-01-31 10:00:00|info|up now", "2024-01-31 10:00:00|~|got ERROR 5"}},
      {"sentences", "2024-01-31 10:00:00 No error found\n", {"2024-01-31 10:00:00|~|No error found"}},
      {"Celery", "[2024-01-31 10:00:00,001: INFO/MainProcess] up now\n", {"2024-01-31 10:00:00,001|info|up now"}},
      {"Go", "2024/01/31 10:00:00 error reading a file\n2024/01/31 10:00:01 up now\n2024/01/31 10:00:02 WARN: slow\n",
       {"2024/01/31 10:00:00|~|error reading a file", "2024/01/31 10:00:01|~|up now", "2024/01/31 10:00:02|warn|slow"}},
      {"zap", "2024-01-31T10:00:00.001Z\tinfo\tcmd/main.go:12\tup now\n", {"2024-01-31T10:00:00.001Z|info|up now"}},
      {"klog", "W0131 10:00:00.000001       1 main.go:12] disk full\n", {"0131 10:00:00.000001|warning|disk full"}},
      {"env_logger", "[2024-01-31T10:00:00Z DEBUG shop::db] up now\n", {"2024-01-31T10:00:00Z|debug|up now"}},
      {"Ruby", "E, [2024-01-31T10:00:00.000001 #71] ERROR -- : it broke\n",
       {"2024-01-31T10:00:00.000001|error|it broke"}},
      {"Monolog", "[2024-01-31 10:00:00] app.ERROR: it broke\n", {"2024-01-31 10:00:00|error|it broke"}},
      {"PostgreSQL", "2024-01-31 10:00:00.001 UTC [7] LOG:  statement: x\n2024-01-31 10:00:00.002 UTC [7] bob@shop FATAL:  no\n"
                     "2024-01-31 10:00:00.003 UTC [7] bob@shop DETAIL:  why\n2024-01-31 10:00:00.004 UTC [7] bob@shop DEBUG2:  x y\n",
       {"2024-01-31 10:00:00.001 UTC|log|statement: x", "2024-01-31 10:00:00.002 UTC|fatal|no",
        "2024-01-31 10:00:00.003 UTC|detail|why", "2024-01-31 10:00:00.004 UTC|debug2|x y"}},
      {"MySQL", "2024-01-31T10:00:00.000001Z 0 [Note] [MY-010116] [Server] up now\n",
       {"2024-01-31T10:00:00.000001Z|note|up now"}},
      {"Redis", "1:M 31 Jan 2024 10:00:00.001 * Ready now\n", {"31 Jan 2024 10:00:00.001|~|Ready now"}},
      {"Android", "01-31 10:00:00.001  17  23 E AudioTrack: it broke\n", {"01-31 10:00:00.001|error|it broke"}},
      {"nginx", "2024/01/31 10:00:00 [emerg] 7#7: bind() failed\n", {"2024/01/31 10:00:00|emerg|bind() failed"}},
      {"Apache", "[Wed Jan 31 10:00:00.000001 2024] [core:error] [pid 7:tid 8] it broke\n",
       {"Wed Jan 31 10:00:00.000001 2024|error|it broke"}},
  });
  // clang-format on
}

TEST(Plain, ReadsSyslog) {
  // clang-format off
  expect_samples("host program pid level message", {
      {"RFC 3164", "Jan  1 10:00:00 web1 sshd[71]: hello there\nJan 11 10:00:00 web1 kernel: error: no\n"
                   "Jan 11 10:00:00 web1 last message repeated 2 times\nJan 11 10:00:00 mac Some App[9]: hi\n",
       {"web1|sshd|71|~|hello there", "web1|kernel|~|error|error: no", "web1|~|~|~|last message repeated 2 times",
        "mac|Some App|9|~|hi"}},
      {"with a priority", "<35>Jan  1 10:00:00 web1 postfix/smtpd[71]: hello\n", {"web1|postfix/smtpd|71|err|hello"}},
      {"RFC 5424", "<38>1 2024-01-31T10:00:00Z web1 shop - ID7 [a@1 b=\"]\\\"\"][c@1] hello\n<15>1 - - - 7 - -\n",
       {"web1|shop|~|info|hello", "~|~|7|debug|"}},
      {"rsyslog", "2024-01-31T10:00:00.000001+01:00 web1 kernel: hello\n", {"web1|kernel|~|~|hello"}},
      {"journalctl", "-- Logs begin at noon. --\nJan 31 10:00:00 web1 cron[1]: hello\n    more\n-- Reboot --\n",
       {"web1|cron|1|~|hello"}},
      {"BusyBox", "Jan 31 10:00:00 box daemon.warn dnsmasq[9]: hello\n", {"box|dnsmasq|9|warn|hello"}},
      {"Heroku", "2024-01-31T10:00:00.000001+00:00 app[web.1]: hello\n", {"~|app|web.1|~|hello"}},
  });
  // clang-format on
}

TEST(Plain, EndsAHeaderByItsOwnLine) {
  const std::string usual = "2024-01-31 10:00:00 INFO chrome.exe - opened a page\n";
  const std::string odd = "2024-01-31 10:00:00 INFO [pool 1] a.B: user=1 - left\n";
  expect_values("message", {}, usual + usual + odd, {"opened a page", "opened a page", "user=1 - left"});
  expect_values("message", {}, odd + odd + usual, {"user=1 - left", "user=1 - left", "opened a page"});
  // Where most headers end with the level, all do.
  const std::string bare = "2024-01-31 10:00:00 INFO GET /a - 200\n";
  expect_values("message", {}, bare + bare + usual,
                {"GET /a - 200", "GET /a - 200", "chrome.exe - opened a page"});
}

TEST(Plain, ReadsLevelsWithoutTimes) {
  const std::string_view log = "INFO:root:up now\nERROR:db:it broke\nTraceback (last):\n  File x\n";
  expect_values("level message", {}, log, {"info|up now", "error|it broke", "~|Traceback (last):"});
  expect_values("level message", {}, "10:00:00.001 [main] ERROR a.B - it broke\njava.io.IOException: x\n",
                {"error|it broke"});
  expect_values("message", {}, "INFO[0004] retrying        n=1\n", {"retrying        n=1"});
  expect_error(Error::Kind::failure, "--time-format", [&] { layout_of(asking("@"), log); });
}

TEST(Plain, TakesFieldsFromAStructuredMessage) {
  expect_values("program k message", {}, R"(Jan 31 10:00:00 h app[1]: {"k":1,"msg":"up"})", {"app|1|up"});
  expect_values("level k", {}, "2024-01-31 10:00:00 WARN set level=3 k=1\n2024-01-31 10:00:00 INFO up\n",
                {"warn|1", "bad"});
  expect_values("program url", {}, "Jan 31 10:00:00 h nginx: " + hit("GET /a HTTP/1.1"), {"nginx|/a"});
  expect_values("level message", {}, "Jan 31 10:00:00 h app[1]: 2024-01-31 10:00:00 ERROR it broke\n",
                {"error|it broke"});
  expect_values("k", {.format = Format::json}, R"(2024-01-31 10:00:00 INFO {"k":1})", {"1"});
}

TEST(Plain, ReportsTheRecordsOfAnotherLog) {
  const std::string log = "2024-01-31 10:00:00 INFO a\n";
  expect_values("level", {}, concat(log, "{\"level\":\"warn\"}\n", hit("GET /"), log, log),
                {"info", "bad", "bad", "info", "info"});
}

TEST(Plain, LeavesTablesAndProseAlone) {
  for (const auto& [fields, head, format] : std::initializer_list<std::array<std::string, 3>>{
           {"@", "time\twhat\n2024-01-31 10:00:00\tINFO\n2024-01-31 10:00:01\tWARN\n", "tsv"},
           {"@", "time,n\n2024-01-31 10:00:00,123\n2024-01-31 10:00:01,124\n", "csv"},
           {"age", "name | age\nbob-1 | 5\nann-2 | 6\n", "csv"},
           {"",
            "It was late, and we were tired\nHe set a=1 b=2, as he said he would\nThey all left, one by "
            "one\n",
            "fields"},
           {"url",
            "2024/01/31 10:00:00 [notice] 1#1: start\n2024/01/31 10:00:00 [notice] 1#1: go\n" + hit("GET /"),
            "access"},
       }) {
    formats::Request request = asking(fields);
    request.needs_time = true;
    EXPECT_EQ(layout_of(request, head)->format, format) << head;
  }
}

TEST(Plain, KeepsColoursOutOfNames) {
  expect_values("level message 3", {}, "\x1b[2m2024-01-31 10:00:00\x1b[0m \x1b[31mERROR\x1b[0m it broke\n",
                {"error|it broke|\x1b[31mERROR\x1b[0m"});
}

TEST(Plain, ReadsATimeOnThroughFields) {
  const auto time_of = [](size_t number, std::string_view line, const Reading& reading = {}) {
    const formats::Request request{reading, {{.number = number, .reads_on = true}}, true};
    return read_in_pieces(*layout_of(request, line), 1, line, 4096).values;
  };
  EXPECT_EQ(time_of(1, "2024-01-31 10:00:00,459 INFO up\n"), Lines{"2024-01-31 10:00:00,459"});
  EXPECT_EQ(time_of(4, hit("GET /")), Lines{"10/Oct/2000:13:55:36 -0700"});
  EXPECT_EQ(time_of(2, "a|2024-01-31|10:00:00|b\n", {.delimiter = "|"}), Lines{"2024-01-31 10:00:00"});
  EXPECT_EQ(time_of(1, "2024-01-31 7 a\n"), Lines{"2024-01-31"});
  EXPECT_EQ(time_of(1, "1706695200 10:00 a\n"), Lines{"1706695200"});
}

// Records of random heights, with what a query of numbers and one of names should find in them.
struct Traces {
  std::string text;
  Lines by_number;
  Lines by_name;

  explicit Traces(std::string_view prefix) {
    std::mt19937 random(1);
    for (size_t record = 0; record < 100; ++record) {
      const std::string time = concat("2024-01-31 10:", 10 + record / 50, ":", 10 + record % 50);
      text += concat(prefix, time, " INFO ", std::string(random() % 8 == 0 ? 700 : 3, 'x'), '\n');
      by_number.push_back(concat(time, prefix.empty() ? "|2024-01-31" : "|web-1"));
      by_name.push_back(time + "|info");
      for (size_t lines = random() % 20 == 0 ? 300 : random() % 3; lines > 0; --lines) {
        text += concat(prefix, random() % 2 == 0 ? "\tat" : "at", " ERROR\r\n");
        by_number.push_back(concat(time, prefix.empty() ? "|at" : "|web-1"));
      }
    }
  }
};

TEST(Continuations, BelongToTheRecordAboveWhereverAChunkEnds) {
  for (const std::string_view prefix : {"", "web-1  | "}) {
    const Traces traces(prefix);
    for (const size_t piece : {29, 1000, 100'000}) {
      expect_values("@ 1", {}, traces.text, traces.by_number, piece);
      expect_values("@ level", {}, traces.text, traces.by_name, piece);
      formats::Request filtered = asking("@ level");
      filtered.filters_lines = true;
      const Records records = read_in_pieces(*layout_of(filtered, traces.text), 2, traces.text, piece);
      EXPECT_EQ(records.values, traces.by_name);
      EXPECT_EQ(records.lines, traces.by_number.size());
    }
  }
}

}  // namespace
}  // namespace tallyho::testing
