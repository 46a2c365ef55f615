// The formats of one record a line: awk fields, access logs, custom log formats, logfmt and W3C.
#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include "base/fail.hpp"
#include "formats/recognize.hpp"
#include "formats/suggest.hpp"
#include "support/chunked.hpp"
#include "support/errors.hpp"

namespace tallyho::testing {
namespace {

using Lines = std::vector<std::string>;
using namespace std::string_literals;

// "url 7 @" asks for a name, a number and the time.
formats::Request asking(std::string_view fields, const Reading& reading = {}) {
  formats::Request request{.reading = reading};
  for (std::istringstream words{std::string(fields)}; !fields.empty() && !words.eof();) {
    std::string word;
    words >> word;
    request.needs_time = request.needs_time || word == "@";
    const bool number = std::isdigit(word[0]) != 0;
    request.fields.push_back({number ? std::stoul(word) : 0, number || word == "@" ? "" : word});
  }
  return request;
}

std::unique_ptr<formats::Layout> layout_of(const formats::Request& request, std::string_view head,
                                           formats::HeadEnd end = formats::HeadEnd::end,
                                           std::string_view name = "in") {
  formats::check_request(request);
  return formats::recognize(request, name, Padded(head).view(), end);
}

void expect_values(std::string_view fields, const Reading& reading, std::string_view text,
                   const Lines& values, size_t piece = 4096) {
  const formats::Request request = asking(fields, reading);
  for_each_target([&] {
    EXPECT_EQ(read_in_pieces(*layout_of(request, text), request.fields.size(), text, piece).values, values)
        << fields << " of " << text.substr(0, 300);
  });
}

std::string random_text(std::mt19937& random, const Lines& pieces, size_t longest) {
  std::string text;
  for (size_t count = random() % longest; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

// Checks the parser against `model` on random lines of the given pieces. An empty answer means no record.
void expect_model(std::string_view fields, const Reading& reading, const Lines& pieces, const auto& model) {
  std::mt19937 random(1);
  std::string text;
  Lines values;
  for (size_t i = 0; i < 1500; ++i) {
    const std::string line = random_text(random, pieces, i % 3 == 0 ? 200 : 12);
    text += line + '\n';
    if (std::string value = model(line); !value.empty()) values.push_back(std::move(value));
  }
  expect_values(fields, reading, text, values);
}

Lines split_at(const std::string& line, char delimiter) {
  Lines cells(1);
  for (const char byte : line) byte == delimiter ? cells.emplace_back() : cells.back() += byte;
  return cells;
}

std::string some_cells(Lines cells) {
  cells.resize(40, "~");
  return concat(cells[6], '|', cells[0], '|', cells[39], '|', cells[1]);
}

TEST(Fields, SplitAsAwkDoes) {
  expect_model("7 1 40 2", {}, {" ", " ", "\t", "a", "bc", "\xFF", std::string(70, 'x')},
               [](std::string line) {
                 std::ranges::replace(line, '\t', ' ');
                 Lines words = split_at(line, ' ');
                 std::erase(words, "");
                 return some_cells(words);
               });
}

TEST(Fields, SplitAtADelimiter) {
  expect_model("7 1 40 2", {.delimiter = ','}, {",", ",", " ", "a", std::string(70, 'x')},
               [](const std::string& line) { return some_cells(split_at(line, ',')); });
}

TEST(Fields, NulPaddingIsNotData) {
  expect_values("1", {}, "\0\0\0a b\n\0a b\na\0\0 b\n"s, {"a", "\0a"s, "a\0\0"s});
}

constexpr std::string_view kTime = "[10/Oct/2000:13:55:36 -0700]";
const Reading kAccess{.format = Format::access};

std::string hit(std::string_view request, std::string_view tail = "200 5") {
  return concat("192.0.2.1 - - ", kTime, " \"", request, "\" ", tail, '\n');
}

TEST(Access, Clients) {
  for (const auto& [client, values] : std::initializer_list<std::pair<std::string, std::string>>{
           {"192.0.2.1 - -", "~|192.0.2.1|-"},
           {"192.0.2.1:5000 - \"\"", "~|192.0.2.1|\"\""},
           {"\0\0\0::1 - a [b] c"s, "~|::1|a [b] c"},
           {"::ffff:192.0.2.1 - a - b", "~|::ffff:192.0.2.1|a - b"},
           {"192.0.2.1 - a] \\\" [", "~|192.0.2.1|a] \\\" ["},
           {"client.example ident bob", "~|client.example|bob"},
           {"unix: - -", "~|unix:|-"},
           {"192.0.2.1", "~|192.0.2.1|~"},
           {"192.0.2.1, 192.0.2.2 - -", "~|192.0.2.1|-"},
           {"\"192.0.2.1, 192.0.2.2\" 192.0.2.3 - -", "~|192.0.2.1|-"},
           {"\"-\" 192.0.2.3 - -", "~|192.0.2.3|-"},
           {"example.com:443 2001:db8::1 - -", "example.com:443|2001:db8::1|-"},
           {"example.com 192.0.2.1 192.0.2.2 - bob", "example.com|192.0.2.1|bob"},
           {"192.0.2.9 localhost, localhost - -", "192.0.2.9|localhost|-"},
           {"Oct 10 13:55:36 web nginx: 192.0.2.1 - -", "~|192.0.2.1|-"},
       }) {
    expect_values("vhost ip user", kAccess, concat(client, ' ', kTime, " \"GET / HTTP/1.1\" 200 5"),
                  {values});
  }
}

TEST(Access, Requests) {
  for (const auto& [request, values] : std::initializer_list<std::pair<std::string, std::string>>{
           {"GET /a?b=c?d HTTP/1.1", "GET|/a?b=c?d|/a|b=c?d|HTTP/1.1"},
           {"GET /a b HTTP/2", "GET|/a b|/a b||HTTP/2"},
           {"GET  /a  HTTP/1.0", "GET|/a|/a||HTTP/1.0"},
           {"GET /", "GET|/|/||"},
           {"M-SEARCH * HTTP/1.1", "M-SEARCH|*|*||HTTP/1.1"},
           {"get / RTSP/1.0", "get|/|/||RTSP/1.0"},
           {R"(GET /\" 404 \\)", R"(GET|/\" 404 \\|/\" 404 \\||)"},
           {"GET /a\"b HTTP/1.1", "GET|/a\"b|/a\"b||HTTP/1.1"},
           {"", "||||"},
           {"-", "||||"},
           {"hello world", "||||"},
           {R"(\x16\x03 \x01)", "||||"},
       }) {
    expect_values("method url path query protocol", kAccess, hit(request), {values});
  }
}

TEST(Access, Tails) {
  for (const auto& [tail, values] : std::initializer_list<std::pair<std::string, std::string>>{
           {"408", "408|~|~|~"},
           {"200 -", "200|-|~|~"},
           {R"(200 5 "" "")", "200|5||"},
           {R"(200 5 "r \"x\"" "a\\" "extra" rt=1)", R"(200|5|r \"x\"|a\\)"},
           {R"(200 5 "-" "cut sho)", "200|5|-|cut sho"},
           {R"(200 5 "cut)", "200|5|cut|~"},
           {"20", "bad"},
           {"2000 5", "bad"},
       }) {
    expect_values("status bytes http_referer agent", kAccess, hit("GET /", tail), {values});
  }
}

TEST(Access, TimesAndLinesThatAreNoRecords) {
  expect_values("@ 1", kAccess,
                hit("-") +
                    "a - - [2000-10-10T13:55:36+02:00] \"-\" 200\n"
                    "b - - 2000-10-10T13:55:36.123Z \"-\" 200\n \n"
                    "c - - [notice] \"-\" 200\nrestarting\n" +
                    hit("GET /").substr(0, 47),
                {"10/Oct/2000:13:55:36 -0700|192.0.2.1", "2000-10-10T13:55:36+02:00|a",
                 "2000-10-10T13:55:36.123Z|b", "bad", "bad", "bad"});
}

bool is_identifier(const std::string& segment) {
  std::string shape = segment;
  std::ranges::replace_if(
      shape, [](unsigned char byte) { return std::isxdigit(byte) != 0; }, 'f');
  return (!segment.empty() && segment.find_first_not_of("0123456789") == std::string::npos) ||
         (shape.size() >= 16 && shape == std::string(shape.size(), 'f')) ||
         shape == "ffffffff-ffff-ffff-ffff-ffffffffffff";
}

TEST(Access, Routes) {
  const Lines pieces{"/", "/", "/", "1", "aB09cdef", "x", "-", "123e4567-e89b-12d3-a456-426614174000"};
  expect_model("route", {.log_format = "$uri"}, pieces, [](const std::string& path) {
    std::string route;
    for (const std::string& segment : split_at(path, '/')) {
      route += concat('/', is_identifier(segment) ? ":id" : segment);
    }
    return route.substr(1);
  });
}

TEST(LogFormat, TakesFormatsAsTheyArePasted) {
  const std::string line = concat("192.0.2.1 - a [b] c ", kTime, R"( "GET /a?b HTTP/1.1" 404 "x \"y\"")");
  for (const char* format : {
           R"($remote_addr - $remote_user [$time_local] "$request" $status "${http_user_agent}")",
           ("log_format main escape=default '$remote_addr - $remote_user [$time_local] ' # who's there\n"
            "    '\"$request\" $status \"$http_user_agent\"';"),
           R"('$remote_addr - $remote_user [$time_local] ' '"$request" $status "$http_user_agent"')",
           R"(%h %l %u %t "%r" %>s "%{User-Agent}i")",
           R"(%a %l %u %t \"%m %U%q %H\" %s \"%!200{User-agent}i\")",
           R"("%h %l %u %t \"%r\" %>s \"%{User-Agent}i\"")",
           "LogFormat \"%h %l %u %t \\\n\\\"%r\\\" %>s \\\"%{User-Agent}i\\\"\" combined",
       }) {
    SCOPED_TRACE(format);
    expect_values("ip user @ method path query status agent 1", {.log_format = format}, line + "\n\nother\n",
                  {R"(192.0.2.1|a [b] c|10/Oct/2000:13:55:36 -0700|GET|/a|b|404|x \"y\"|192.0.2.1)", "bad"});
  }
}

TEST(LogFormat, FindsWhereValuesEnd) {
  for (const auto& [format, fields, line, values] : std::initializer_list<std::array<std::string, 4>>{
           {"$upstream_response_time $host", "upstream_response_time vhost", "0.1, 0.2 : - h",
            "0.1, 0.2 : -|h"},
           {"$http_x_forwarded_for $host", "ip $host", "192.0.2.1, 192.0.2.2 h", "192.0.2.1|h"},
           {"$http_user_agent $request_time", "agent request_time", "Mac OS 10_15 (X) 0.5",
            "Mac OS 10_15 (X)|0.5"},
           {"$request $host", "url host", "GET /a HTTP/1.1 h", "/a|h"},
           {"$request $host", "url host", "- h", "|h"},
           {"$scheme://$host$request_uri", "host path", "https://h/a?b", "h|/a"},
           {"$a$b $c", "a$b c", "xy z", "xy|z"},
           {R"("$request"\t$msec)", "method @", "\"GET /\"\t17.5", "GET|17.5"},
           {"%{%Y-%m-%d %T}t %D %T 100%% %k", "@ %D %T %k", "2000-10-10 13:55:36 7 0 100% 2",
            "2000-10-10 13:55:36|7|0|2"},
           {"$status $body_bytes_sent", "bytes", "200 5 appended later", "5"},
           {"$status $body_bytes_sent", "status", "200 five", "bad"},
           {"$host [$time_local]", "host", "h [yesterday]", "bad"},
       }) {
    expect_values(fields, {.log_format = format}, line, {values});
  }
}

TEST(LogFormat, RefusesWhatItCannotRead) {
  for (const auto& [format, message] :
       std::initializer_list<std::array<std::string, 2>>{{"combined", "no variable"},
                                                         {"${host", "brace"},
                                                         {"%h %{Referer", "directive"},
                                                         {"log_format x '$host", "quote"},
                                                         {R"($host\n$uri)", "one line"}}) {
    const formats::Request request = asking("", {.log_format = format});
    expect_error(Error::Kind::usage, message, [&] { formats::check_request(request); });
  }
}

// The value of `k`, a byte at a time.
std::string logfmt_model(const std::string& line) {
  if (line.find_first_not_of(' ') == std::string::npos) return "";
  std::optional<std::string> value;
  bool has_pair = false;
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] != '=') continue;
    has_pair = has_pair || (at > 0 && line[at - 1] != ' ' && line[at - 1] != '=');
    const bool wanted = !value && concat(' ', line.substr(0, at)).ends_with(" k");
    std::string text = line.substr(at + 1, line.find(' ', at) - at - 1);
    if (text.starts_with('"')) {
      text.clear();
      for (at += 2; at < line.size() && line[at] != '"'; ++at) {
        if (line[at] == '\\' && (line[at + 1] == '"' || line[at + 1] == '\\')) ++at;
        text += line[at];
      }
      if (at >= line.size()) return "bad";
    }
    if (wanted) value = text;
  }
  return has_pair ? concat(value.value_or("~"), "|~") : "bad";
}

TEST(Logfmt, AgreesWithAModel) {
  const Lines pieces{" k=", " k=\"", "k", " ", "=", "\" ", "\"", "\\", "x", "xxxxxxxxxxx"};
  expect_model("k absent", {.format = Format::logfmt}, pieces, logfmt_model);
}

TEST(Logfmt, TimesLongKeysAndEscapes) {
  expect_values(
      "@ a.rather.long.key 1", {},
      "t=5ms time=12 a.rather.long.kez=1 a.rather.long.key=\"caf\\u00e9\\n\"\nts=13\npanic: a == b\n",
      {"12|café\n|t=5ms", "13|~|ts=13", "bad"});
}

TEST(W3c, FollowsTheLatestHeaderInChunksOfAnySize) {
  const std::string text =
      "#Version: 1.0\r\n#Fields: date time cs-uri-stem\r\n2000-10-10 13:55:36 /a#Fields:\r\ncut short\r\n\r\n"
      "#Date: later\n#Fields: cs(User-Agent) CS-URI-STEM time date \nan agent\t/b\t13:55:37\t2000-10-11\n"
      "#Fields: other\nx";
  for (const size_t piece : {1, 2, 7, 50, 4096}) {
    expect_values(
        "cs-uri-stem @ 1", {}, text,
        {"/a#Fields:|2000-10-10T13:55:36|2000-10-10", "bad", "/b|2000-10-11T13:55:37|an agent", "~|~|x"},
        piece);
    EXPECT_EQ(read_in_pieces(*layout_of(asking("other"), text), 1, text, piece).lines, 10U);
  }
}

TEST(Recognition, GoesByRequestNameAndContent) {
  for (const auto& [fields, name, head, format] : std::initializer_list<std::array<std::string, 4>>{
           {"", "a.csv", "a,b\n", "fields"},
           {"1", "a.log", "a,b\n", "fields"},
           {"1", "a.CSV.gz", "a,b\n", "csv"},
           {"1", "a.tsv", "a\tb\n", "tsv"},
           {"url", "-", "starting\nready\n" + hit("GET /", "200 5 a=1 b=2"), "access"},
           {"7 @", "-", std::string(20000, '\0') + hit("GET /"), "access"},
           {"k", "-", "starting\nready\n{\"k\":\"a=1 b=2\"}\n", "json"},
           {"k", "-", "k=a,b\nk=c,d\n", "logfmt"},
           {"k", "-", "k,note\n1,set a=1 b=2\n2,set a=1 b=2\n", "csv"},
       }) {
    EXPECT_EQ(layout_of(asking(fields), head, formats::HeadEnd::end, name)->format, format) << head;
  }
}

TEST(Recognition, ATimeOptionDoesNotMakeAHeaderOfData) {
  formats::Request request = asking("1 2");
  request.needs_time = true;
  EXPECT_EQ(layout_of(request, "1704067199\ta\n1704067299\ta\n")->format, "fields");
  EXPECT_EQ(layout_of(request, "2024-01-01 a,b\n2024-01-02 a,c\n")->format, "fields");
  EXPECT_EQ(layout_of(request, "at,k\n1704067299,a\n")->format, "csv");
}

TEST(Recognition, WaitsForItsSampleAndLooksNoFurther) {
  using enum formats::HeadEnd;
  const formats::Request request = asking("k");
  EXPECT_NE(layout_of(asking("1"), "", more), nullptr);
  EXPECT_EQ(layout_of(request, "k=1\n", more), nullptr);
  EXPECT_EQ(layout_of(request, "k=1", paused), nullptr);
  EXPECT_EQ(layout_of(request, "starting\n", paused), nullptr);
  EXPECT_EQ(layout_of(request, concat("k=", std::string(20000, 'x')), more), nullptr);
  EXPECT_NE(layout_of(request, "k=1\n", paused), nullptr);
  EXPECT_NE(layout_of(request, "\n\n", end), nullptr);

  std::string head;
  while (head.size() < formats::kHeadSize) head += "k=a long enough value\n";
  while (head.size() < 3 * formats::kHeadSize) head += "{\"k\":1}\n";
  EXPECT_EQ(layout_of(request, head)->format, "logfmt");
}

TEST(Recognition, NamesTheInputAndTheNearestField) {
  expect_error(Error::Kind::failure, "in: the log has no field 'stauts'; did you mean 'status'?",
               [] { layout_of(asking("stauts"), hit("-")); });
  expect_error(Error::Kind::failure, "the fields are ip, user, time",
               [] { layout_of(asking("zzz"), hit("-")); });
  expect_error(Error::Kind::failure, "the first line is 'plain text'",
               [] { layout_of(asking("k"), "plain text"); });
}

TEST(Recognition, RefusesLinesThatEndWithCarriageReturns) {
  expect_error(Error::Kind::failure, "CR alone", [] { layout_of(asking("k"), "k=1 a=1\rk=2 a=2\r"); });
  expect_values("k", {}, "k=a\rb\nk=c\r", {"a\rb", "c"});
}

TEST(Recognition, DoesNotSuggestTheNameItself) {
  const Lines known{"agent", "request.uri"};
  EXPECT_EQ(formats::suggestion("agent", known), "");
  EXPECT_EQ(formats::suggestion("URI", known), "; did you mean 'request.uri'?");
}

std::string listing(std::string_view head) {
  Budget budget(kMiB);
  const FieldList list = formats::describe({}, "in", Padded(head).view(), formats::HeadEnd::end, budget);
  std::string text = list.format;
  for (const FieldList::Entry& field : list.fields) {
    text += concat("; ", field.number, ' ', field.name, ':');
    for (const std::string& sample : field.samples) text += concat(' ', sample);
  }
  return text;
}

TEST(Recognition, ListsFields) {
  EXPECT_EQ(listing("a b\na c\n"), "fields; 1 : a; 2 : b c");
  EXPECT_EQ(listing("a=1\nb=2 a=3\n"), "logfmt; 0 a: 1 3; 0 b: 2");
  EXPECT_EQ(listing("Title\nx;y\n1;2\n3;2\n"), "csv; 1 x: 1 3; 2 y: 2");
  EXPECT_EQ(listing("#Fields: x y\n- -\n"), "w3c; 1 x: -; 2 y: -");
  EXPECT_NE(listing(hit("GET /a?b HTTP/1.1")).find("; 7 url: /a?b; 0 path: /a;"), std::string::npos);
}

}  // namespace
}  // namespace tallyho::testing
