#include "formats/json.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "base/fail.hpp"
#include "support/chunked.hpp"

namespace tallyho::testing {
namespace {

using formats::FieldRef;
using Strings = std::vector<std::string>;

Strings read_json(std::string_view text, const std::vector<FieldRef>& fields) {
  const auto layout = formats::json_layout({.fields = fields}, Padded(text).view());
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
      {R"({"a":null})", "a", "~"},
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
    EXPECT_EQ(read_json(line, {{0, path}}), Strings{value}) << line;
  }
  EXPECT_EQ(read_json("{\"a\":1,\"b\":2}\n \n[3]\n", {{2, ""}, {1, ""}, {0, "b"}}),
            (Strings{"2|1|2", "~|3|~"}));
}

TEST(Json, RefusesWhatIsNotOneObjectOrArray) {
  for (const char* line :
       {R"({"a":1)", R"({"a":"cu)", R"({"a":1}{"a":2})", R"({"a":1},)", R"({"a":1} x)", R"({"a":1,})",
        R"({"a"})", R"({"a":1,"b"})", R"({"a":1,"b":[1})", R"({"a":1 2})", R"({"a":1,"b":tru})",
        R"({"a":1,"b":1.2.3})", R"({a:1})", R"(["a":1])", "5", "\"a\""}) {
    EXPECT_EQ(read_json(line, {{0, "a"}}), Strings{"bad"}) << line;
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
  EXPECT_EQ(read_json(line, {{0, "a"}}), Strings{"1"});
  line[line.rfind(']')] = '}';
  EXPECT_EQ(read_json(line, {{0, "a"}}), Strings{"bad"});
}

TEST(Json, RecognisesAndListsPaths) {
  const Padded head(
      "starting\n{\"a\":{\"b\":1,\"c\":[{\"d\":2},3]},\"e\":{},\"f\":[]}\n{\"\\u0067\":null,\"f\":1}\n");
  EXPECT_EQ(formats::json_layout({}, head.view())->names, (Strings{"a.b", "a.c", "a.c.0.d", "f", "g"}));
  EXPECT_TRUE(formats::JsonLineTest()(Padded(" [1]").view()));
  EXPECT_FALSE(formats::JsonLineTest()(Padded("[info] started").view()));
}

// Recursive descent, a byte at a time. It leaves escapes as they are.
class JsonModel {
 public:
  explicit JsonModel(std::string_view line) : line_(std::string(line) + '\n') {
    skip_spaces();
    sound_ = (line_[at_] == '{' || line_[at_] == '[') && value("") && at_ + 1 == line_.size();
  }

  bool sound() const { return sound_; }
  std::string find(const std::string& path) const {
    return values_.contains('.' + path) ? values_.at('.' + path) : "~";
  }

 private:
  void skip_spaces() { at_ = line_.find_first_not_of(" \t", at_); }
  bool eat(std::string_view text) {
    return line_.compare(at_, text.size(), text) == 0 && (at_ += text.size()) != 0;
  }

  bool digits() {
    const size_t begin = std::exchange(at_, line_.find_first_not_of("0123456789", at_));
    return at_ != begin;
  }

  bool number() {
    eat("-");
    if (!digits() || (eat(".") && !digits())) return false;
    if (!eat("e") && !eat("E")) return true;
    if (!eat("+")) eat("-");
    return digits();
  }

  bool string(std::string& text) {
    const size_t begin = at_;
    while (at_ < line_.size() && line_[at_] != '"') at_ += line_[at_] == '\\' ? 2 : 1;
    text = line_.substr(begin, at_ - begin);
    return at_++ < line_.size();
  }

  bool items(const std::string& path, bool object) {
    skip_spaces();
    if (eat(object ? "}" : "]")) return true;
    for (size_t place = 0; place == 0 || eat(","); ++place) {
      std::string name = std::to_string(place);
      skip_spaces();
      if (object && !(eat("\"") && string(name) && (skip_spaces(), eat(":")))) return false;
      if (!value(concat(path, '.', name))) return false;
    }
    return eat(object ? "}" : "]");
  }

  bool value(const std::string& path) {
    skip_spaces();
    const size_t begin = at_;
    std::string text;
    const bool quoted = eat("\"");
    if (quoted) {
      if (!string(text)) return false;
    } else if (eat("{") || eat("[")) {
      if (!items(path, line_[begin] == '{')) return false;
    } else if (!eat("true") && !eat("false") && !eat("null") && !number()) {
      return false;
    }
    if (line_[begin] != 'n') values_.emplace(path, quoted ? text : line_.substr(begin, at_ - begin));
    skip_spaces();
    return true;
  }

  std::string line_;
  size_t at_ = 0;
  bool sound_;
  std::map<std::string, std::string> values_;
};

std::string random_json(std::mt19937& random, unsigned depth) {
  const auto spaces = [&] { return std::string(random() % 8 == 0 ? random() % 70 : 0, ' '); };
  const auto pick = [&](const Strings& choices) { return choices[random() % choices.size()]; };
  if (depth == 0) {
    return pick({"0", "-12", "3.25", "1e-7", "123456789012.5", "true", "false", "null", "\"\"", "\"{:,]\"",
                 concat('"', std::string(random() % 90, 'x'), '"'),
                 concat('"', std::string(random() % 70 * 2 + 1, '\\'), "\"\"")});
  }
  const bool object = random() % 3 != 0;
  std::string text;
  for (size_t items = random() % (depth == 1 && random() % 50 == 0 ? 300 : 6); items > 0; --items) {
    if (object) text += concat(spaces(), pick({"\"a\"", "\"b\"", "\"a.b\"", "\"ab\""}), spaces(), ':');
    text += concat(spaces(), random_json(random, random() % depth), spaces(), items > 1 ? "," : "");
  }
  return object ? '{' + text + '}' : '[' + text + ']';
}

void damage(std::string& line, std::mt19937& random) {
  const Strings insertions = {"", "{", "}", "[", "]", ":", ",", "\"", "\\", " ", "1", ".", "e", "-", "null"};
  line.replace(random() % line.size(), random() % 2, insertions[random() % insertions.size()]);
  if (line.find_first_not_of(' ') == std::string::npos) line = "x";
}

// A line is followed by near copies of it, which are tried against its shape.
TEST(Json, AgreesWithAPlainModelOnEveryTarget) {
  std::mt19937 random(1);
  const std::vector<FieldRef> fields = {{0, "a"}, {0, "a.b"}, {0, "b.1"}, {0, "a.b.a"}, {0, "0"}};
  for (int round = 0; round < 300; ++round) {
    const std::string original = random_json(random, 1 + random() % 4);
    std::string text;
    Strings expected;
    Strings verdicts;
    for (int copy = 0; copy < 16; ++copy) {
      std::string line = original;
      for (int changes = copy % 3; changes > 0; --changes) damage(line, random);
      const JsonModel model(line);
      std::string values;
      for (const FieldRef& field : fields) values += '|' + model.find(field.name);
      if (model.sound() && values.find('\\') != std::string::npos) continue;
      expected.push_back(model.sound() ? values.substr(1) : "bad");
      verdicts.emplace_back(model.sound() ? "~" : "bad");
      text += line + '\n';
    }
    for_each_target([&] {
      ASSERT_EQ(read_json(text, fields), expected) << text;
      ASSERT_EQ(read_json(text, {{0, "other"}}), verdicts) << text;
    });
  }
}

TEST(Json, LinesOfOneShapeMayHaveAnyLeaves) {
  const std::string text =
      "{\"a\":null,\"b\":1}\n{\"a\":\"\\t\",\"b\":[]}\n{\"a\":\"\\\"\",\"b\":-1e3}\n{\"a\":1.,\"b\":1}\n";
  EXPECT_EQ(read_json(text, {{0, "a"}, {0, "b"}}), (Strings{"~|1", "\t|[]", "\"|-1e3", "bad"}));
  EXPECT_EQ(read_json("{\"a\":null,\"a\":1}\n{\"a\":2,\"a\":1}\n", {{0, "a"}}), (Strings{"1", "2"}));
}

}  // namespace
}  // namespace tallyho::testing
