#include <gtest/gtest.h>

#include "formats/named/table.hpp"
#include "formats/named/template_match.hpp"
#include "formats/reading.hpp"
#include "tallyho/formats.hpp"

namespace tallyho::testing {
namespace {

using formats::kNamedFormats;
using formats::NamedFormat;

// Calls `visit` with each sample line, its format, and its "name=value" pairs.
void visit_samples(const auto& visit) {
  for (const NamedFormat& format : kNamedFormats) {
    const Lines lines = split_at(std::string(format.samples.substr(1)), '\n');
    ASSERT_TRUE(lines.size() >= 2 && lines.size() % 2 == 0) << format.name;
    for (size_t i = 0; i < lines.size(); i += 2) visit(format, lines[i], split_at(lines[i + 1], '|'));
  }
}

Lines values_in(const std::string& text, std::string_view fields, Format format) {
  const formats::Request request = asking(fields, {.format = format});
  return read_in_pieces(*layout_of(request, text), request.fields.size(), text, 4096).values;
}

TEST(NamedFormats, RecogniseAndReadTheirSamples) {
  visit_samples([](const NamedFormat& format, const std::string& line, const Lines& pairs) {
    EXPECT_EQ(layout_of(asking("url"), line)->format, format.name) << line;
    for (const std::string& pair : pairs) {
      const size_t sign = pair.find('=');
      expect_values(pair.substr(0, sign), {}, line + '\n', {pair.substr(sign + 1)});
    }
  });
}

TEST(NamedFormats, GiveEachFieldTheSameVerdictAndValueAloneAsWithTheOthers) {
  std::mt19937 random(1);
  visit_samples([&](const NamedFormat& format, const std::string& line, const Lines& /*pairs*/) {
    std::string text;
    for (size_t i = 0; i < 60; ++i) {
      std::string damaged = line.substr(0, i % 2 == 0 ? line.size() : 1 + random() % line.size());
      damaged[random() % damaged.size()] = " \"-/:[]{}\\,1x"[random() % 13];
      text += 'x' + damaged.substr(1) + '\n' + damaged + "\n";
    }
    const Format id = parse_format(format.name);
    const Lines names = layout_of(asking("", {.format = id}), line)->names;
    std::string all;
    for (const std::string& name : names) all += (all.empty() ? "" : " ") + name;
    const Lines together = values_in(text, all, id);
    for (size_t column = 0; column < names.size(); ++column) {
      Lines expected;
      for (const std::string& row : together) {
        expected.push_back(row == "bad" ? row : split_at(row, '|')[column]);
      }
      ASSERT_EQ(values_in(text, names[column], id), expected) << names[column] << " of " << line;
    }
  });
}

TEST(NamedFormats, ReadNothingBehindTheEndOfALine) {
  visit_samples([](const NamedFormat& format, const std::string& line, const Lines& /*pairs*/) {
    const Padded whole(line);
    for (size_t size = 0; size < line.size(); ++size) {
      EXPECT_EQ(formats::fits_template(format.line, whole.view().substr(0, size)),
                formats::fits_template(format.line, Padded(line.substr(0, size)).view()))
          << line.substr(0, size);
    }
  });
}

TEST(NamedFormats, LeaveOtherAccessLogsAlone) {
  for (const std::string_view extra :
       {"", R"( "-")", " 0.005", " 89 0.005", " 89 0.005 [a]", " 0.005 0.004 10.0.0.1:80 200 a b c",
        R"( 89 "a" "b" 0.005)", R"( "a" "b" 12ms)", " rt=0.005 ua=[a] us=200"}) {
    EXPECT_EQ(layout_of(asking("url"), hit("GET /", concat(R"(200 5 "-" "curl")", extra)))->format, "access")
        << extra;
  }
}

TEST(NamedFormats, LoseNoCombinedLineAmongLongerOnes) {
  const std::string plain = hit("GET /plain") + "shop:80 " + hit("GET /other", R"(200 5 "-" "a" 1 2 3)");
  for (const std::string_view tail : {R"(1 "r" "s" 7ms)", "1 0.007 [a] [] - - - - id"}) {
    const std::string longer = hit("GET /a", concat(R"(200 5 "-" "curl" )", tail));
    const std::string row = "192.0.2.1|/a|0.007";
    expect_values("ip url request_time", {}, longer + longer + longer + plain + "oops\n",
                  {row, row, row, "192.0.2.1|/plain|~", "192.0.2.1|/other|~", "bad"});
  }
}

TEST(NamedFormats, SkipWhatIsNoRequest) {
  expect_values(
      "ip", {.format = parse_format("haproxy")},
      "Proxy www started.\n192.0.2.1:5001 [06/May/2024:07:08:09.101] www/1: SSL handshake failure\n\n",
      {"bad", "bad"});
  expect_values("url", {.format = parse_format("elb")},
                "2024-05-06T07:08:09Z a 192.0.2.1:1 - -1 -1 -1 504 0 0 0 \"GET http://a/cu\n", {"bad"});
}

TEST(NamedFormats, RefuseANameThatIsNotLogged) {
  EXPECT_THROW(layout_of(asking("agent", {.format = parse_format("haproxy")}), ""), Error);
}

TEST(NamedFormats, KeepTheirSavedIds) {
  int id = 10;
  for (const std::string_view name :
       {"zeek", "alb", "elb", "s3", "haproxy", "envoy", "ingress-nginx", "traefik"}) {
    EXPECT_EQ(parse_format(name), Format{id++}) << name;
  }
}

TEST(Zeek, ReadsRowsByTheLatestHeader) {
  const std::string log =
      "#separator \\x09\n#set_separator\t,\n#empty_field\t(empty)\n#unset_field\t-\n#path\tconn\n"
      "#fields\tts\tid.orig_h\tnote\n#types\ttime\taddr\tstring\n"
      "1.5\t192.0.2.1\t\"a b\"\n2.5\t-\t(empty)\n3.5\tshort\n\n#close\t2024-05-06-07-08-09\n"
      "#separator \\x2c\r\n#empty_field,EMPTY\r\n#unset_field,NULL\r\n#fields,note,ts\r\n"
      "NULL,4.5\r\nEMPTY,5.5\r\n(empty),6.5\r\n";
  EXPECT_EQ(layout_of(asking("note"), log)->format, "zeek");
  for (const size_t piece : {1, 7, 4096}) {
    expect_values("@ id.orig_h note", {}, log,
                  {"1.5|192.0.2.1|\"a b\"", "2.5|-|", "bad", "4.5|~|-", "5.5|~|", "6.5|~|(empty)"}, piece);
  }
}

TEST(Zeek, HasTheAccessNamesInItsHttpLogOnly) {
  expect_values("ip time method url path query route protocol status bytes vhost", {},
                "#fields\tts\tid.orig_h\tmethod\thost\turi\tversion\tresponse_body_len\tstatus_code\n"
                "1.5\t192.0.2.1\tGET\tshop\t/u/17?a\t1.1\t512\t200\ncut\n",
                {"192.0.2.1|1.5|GET|/u/17?a|/u/17|a|/u/:id|HTTP/1.1|200|512|shop", "bad"});
  expect_values("path protocol", {}, "#fields\tversion\tpath\nTLSv13\tshare?\n", {"share?|~"});
}

TEST(UrlParts, FollowFromAnAbsoluteUrl) {
  const std::string log = hit("GET https://a.example:443/u/17?x=1 HTTP/1.1") + hit("GET HTTP://a?x HTTP/2") +
                          hit("CONNECT a:443 HTTP/1.1") + hit("GET /to/http://a/b");
  const Lines parts{"/u/17|x=1|/u/:id", "/|x|/", "a:443||a:443", "/to/http://a/b||/to/http://a/b"};
  expect_values("path query route", {}, log, parts);
  expect_values("path query route", {.log_format = R"(%h %l %u %t "%r" %>s %b)"}, log, parts);
}

TEST(UrlParts, FollowFromTheColumnsOfW3c) {
  expect_values("path query route", {},
                "#Fields: cs-uri-stem cs-uri-query\nhttp://a/u/17 x=1\n#Fields: cs-uri route\n/u/18?y own\n",
                {"/u/17|x=1|/u/:id", "/u/18|y|own"});
}

TEST(UrlParts, FollowFromTheUrlOfAJsonRecordThatLacksThem) {
  expect_values("path query route", {},
                R"({"msg":"start","request":"5e1f"}
{"url":"https:\/\/a\/u\/17?x=1","path":"own","query":null}
{"path":"/u/17?x=1"}
{"request":{"uri":"/a/2"},"url":"-"}
{"request":"GET /a/2?b HTTP/1.1","route":"own"}
{"url":{"original":"/a?b"},"uri":["/c"]}
)",
                {"~|~|~", "own||/u/:id", "/u/17?x=1|x=1|/u/:id", "/a/2||/a/:id", "/a/2|b|own", "/a|b|/a"});
}

TEST(UrlParts, FollowFromTheUrlOfALogfmtRecordThatLacksThem) {
  expect_values(
      "path query route", {},
      R"log(msg="url=/no" curl=/no request=5e1f
path=own url=https://a/u/17?x=1
at=info path="/u/17?x=1"
uri=/late url=- request_uri=/a/2
request="GET /a/2?b HTTP/1.1" route=own
a='x url=/no' (uri=/a/2)
)log",
      {"~|~|~", "own|x=1|/u/:id", "/u/17?x=1|x=1|/u/:id", "/a/2||/a/:id", "/a/2|b|own", "/a/2||/a/:id"});
}

TEST(UrlParts, AreListedWhereTheyApply) {
  EXPECT_EQ(layout_of({.needs_time = true}, "{\"path\":\"/a\"}\n")->names, (Lines{"path", "query", "route"}));
  EXPECT_EQ(layout_of({.needs_time = true}, "uri=/a\n")->names, (Lines{"uri", "path", "query", "route"}));
  EXPECT_EQ(layout_of({.needs_time = true}, "request=5e1f\n")->names, Lines{"request"});
}

}  // namespace
}  // namespace tallyho::testing
