#include <gtest/gtest.h>

#include "formats/reading.hpp"
#include "formats/suggest.hpp"
#include "support/errors.hpp"

namespace tallyho::testing {
namespace {

TEST(Recognition, GoesByRequestNameAndContent) {
  for (const auto& [fields, name, head, format] : std::initializer_list<std::array<std::string, 4>>{
           {"", "a.csv", "a,b\n", "csv"},
           {"", "a.txt", "a,b\n", "fields"},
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
  EXPECT_NE(layout_of(asking("1"), "a\n", more), nullptr);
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

TEST(Recognition, TakesACarriageReturnWithinALineForText) {
  expect_values("k", {}, "k=a\rb\nk=c\r", {"a\rb", "c"});
}

TEST(Recognition, DoesNotSuggestTheNameItself) {
  const Lines known{"agent", "request.uri"};
  EXPECT_EQ(formats::suggestion("agent", known), "");
  EXPECT_EQ(formats::suggestion("URI", known), "; did you mean 'request.uri'?");
}

}  // namespace
}  // namespace tallyho::testing
