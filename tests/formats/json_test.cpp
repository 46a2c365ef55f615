#include "formats/json/json.hpp"

#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

using formats::FieldRef;

Lines read_json(std::string_view text, const std::vector<FieldRef>& fields) {
  const auto layout =
      formats::json_layout(formats::type_of(Format::json), {.fields = fields}, {Padded(text).view()});
  return read_in_pieces(*layout, fields.size(), text, text.size()).values;
}

TEST(Json, FindsValues) {
  const std::vector<std::array<std::string, 3>> cases = {
      {R"({"a":{"b":[7,{"c":"x"}]}})", "a.b.1.c", "x"},
      {R"({"a":{"b":[7, 8 ]}})", "a.b", "[7, 8 ]"},
      {R"({"a":[]})", "a.0", "~"},
      {R"({"a":{"0":5}})", "a.0", "5"},
      {R"({"a.b":{"c.d":1.50}})", "a.b.c.d", "1.50"},
      {R"({"ab":1,"x":{"a":2},"a":3})", "a", "3"},
      {R"({"a":null,"a":1,"a":2})", "a", "1"},
      {R"({"a":null})", "a", ""},
      {R"({"a":""})", "a", ""},
      {R"({"":{"":4}})", ".", "4"},
      {R"( { "a" : true } )", "a", "true"},
      {R"({"\u0061\/":NaN})", "a/", "NaN"},
      {R"({"a":"\"\\\n\u00e9\ud83d\ude00"})", "a", "\"\\\n\u00e9\U0001F600"},
      {R"({"a":"\x22 \ud800 \u12"})", "a", R"(\x22 \ud800 \u12)"},
      {"{\"a\":\"\xFF\t\"}", "a", "\xFF\t"},
      {std::string(3, '\0') + R"({"a":-1e+5})", "a", "-1e+5"},
      {R"({"t":1,"ts":2,"time":null})", "", "2"},
  };
  for (const auto& [line, path, value] : cases) {
    EXPECT_EQ(read_json(line, {{0, path}}), Lines{value}) << line;
  }
  EXPECT_EQ(read_json("{\"a\":1,\"b\":2}\n \n[3]\n", {{2, ""}, {1, ""}, {0, "b"}}),
            (Lines{"2|1|2", "~|3|~"}));
}

TEST(Json, RefusesWhatIsNotOneObjectOrArray) {
  for (const char* line :
       {R"({"a":1)", R"({"a":"cu)", R"({"a":1}{"a":2})", R"({"a":1},)", R"({"a":1} x)", R"({"a":1,})",
        R"({"a"})", R"({"a":1,"b"})", R"({"a":1,"b":[1})", R"({"a":1 2})", R"({"a":1,"b":tru})",
        R"({"a":1,"b":1.2.3})", R"({a:1})", R"(["a":1])", "5", "\"a\""}) {
    EXPECT_EQ(read_json(line, {{0, "a"}}), Lines{"bad"}) << line;
  }
}

TEST(Json, NestsToAnyDepth) {
  std::string value;
  std::string closers;
  for (int depth = 0; depth < 100'000; ++depth) {
    value += depth % 3 == 0 ? "{\"x\":" : "[";
    closers += depth % 3 == 0 ? '}' : ']';
  }
  std::string line = "{\"x\":" + value + "0" + std::string(closers.rbegin(), closers.rend()) + ",\"a\":1}";
  EXPECT_EQ(read_json(line, {{0, "a"}}), Lines{"1"});
  line[line.rfind(']')] = '}';
  EXPECT_EQ(read_json(line, {{0, "a"}}), Lines{"bad"});
}

TEST(Json, RecognisesAndListsPaths) {
  const Padded head(
      "starting\n{\"a\":{\"b\":1,\"c\":[{\"d\":2},3]},\"e\":{},\"f\":[]}\n{\"\\u0067\":null,\"f\":1}\n");
  EXPECT_EQ(formats::json_layout(formats::type_of(Format::json), {}, {head.view()})->names,
            (Lines{"a.b", "a.c", "a.c[].d", "a.c[]", "f", "g"}));
  EXPECT_TRUE(formats::looks_like_json(Padded(" [1]").view()));
  EXPECT_FALSE(formats::looks_like_json(Padded("[info] started").view()));
}

TEST(Json, LinesOfOneShapeMayHaveOtherPlaces) {
  expect_values("2 c", {}, "{\"a\":1,\"b\":2,\"c\":3}\n{\"b\":4,\"c\":5}\n{\"b\":6,\"c\":7}\n",
                {"2|3", "5|5", "7|7"});
}

TEST(Json, HasMoreShapesThanAreKept) {
  std::string text;
  Lines values;
  for (int line = 0; line < 2000; ++line) {
    text += concat("{\"id", line, "\":0,\"a\":", line, "}\n");
    values.push_back(concat(line));
  }
  expect_values("a", {}, text, values, text.size());
}

TEST(Json, LinesOfOneShapeMayHaveAnyLeaves) {
  const std::string text =
      "{\"a\":null,\"b\":1}\n{\"a\":\"\\t\",\"b\":[]}\n{\"a\":\"\\\"\",\"b\":-1e3}\n{\"a\":1.,\"b\":1}\n";
  EXPECT_EQ(read_json(text, {{0, "a"}, {0, "b"}}), (Lines{"|1", "\t|[]", "\"|-1e3", "bad"}));
  EXPECT_EQ(read_json("{\"a\":null,\"a\":1}\n{\"a\":2,\"a\":1}\n", {{0, "a"}}), (Lines{"1", "2"}));
}

}  // namespace
}  // namespace tallyho::testing
