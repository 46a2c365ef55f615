#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

void expect_in_any_pieces(std::string_view fields, std::string_view text, const Lines& values,
                          const Reading& reading = {}) {
  for (const size_t piece : {1, 7, 4096}) expect_values(fields, reading, text, values, piece);
}

TEST(JsonDocument, HasRecordsWhateverItsLines) {
  for (const char* text :
       {R"([{"k":1},{"k":2}])", "[\n{\"k\":1},\n{\"k\":2}\n]\n", "[{\"k\":1},\n{\"k\":2}]\n",
        "[\r\n  {\r\n    \"k\": 1\r\n  }\r\n, {\"k\": 2}]", "{\n  \"k\": 1\n}\n{\n  \"k\": 2\n}\n",
        R"({"k":1}{"k":2})", R"({"k":1} {"k":2})", "{\"k\":1},\n{\"k\":2},\n",
        "[]\n[{\"k\":1}]\n[]\n[{\"k\":2}]\n", "[{\"k\":1}]\uFEFF{\"k\":2}",
        "{ \"k\": 1,\n\"x\": 0 }\n{\"k\":2}\n", "{\"k\":1}\n{\n\"k\":2\n}\n"}) {
    expect_in_any_pieces("k", text, {"1", "2"});
    EXPECT_FALSE(layout_of(asking("k"), text)->splittable) << text;
  }
  expect_in_any_pieces("k", "[ ]\n", {});
}

TEST(JsonDocument, ReportsWhatIsNoRecord) {
  expect_in_any_pieces("k", R"([{"k":1},5,"]",{"k":},{"k":2}]] done)",
                       {"1", "bad", "bad", "bad", "2", "bad", "bad"});
  for (const char* text : {R"([{"k":1})", R"([{"k":1},{"k)", "{\n\"k\":1}\n{\n", R"([{"k":1}] ")"}) {
    EXPECT_TRUE(read_in_pieces(*layout_of(asking("k"), text), 1, text, 3).unfinished) << text;
  }
}

TEST(JsonDocument, IsNotALogWithBrokenLines) {
  for (const std::string broken :
       {R"({"k":"cu)", R"({"k":)", R"({"k":[)", R"({"k":1,)", "{", R"({"k":1} x)"}) {
    expect_in_any_pieces("k", broken + "\n{\"k\":1}\n{\"k\":2}\n", {"bad", "1", "2"});
    expect_in_any_pieces("k", "{\"k\":1}\n" + broken + "\n{\"k\":2}\n{\"k\":3}\n", {"1", "bad", "2", "3"});
  }
  EXPECT_EQ(layout_of({.needs_time = true}, "[1] [main] up\n[2] [main] down\n")->format, "fields");
}

TEST(JsonDocument, LeavesLinesOfArraysTheirNumbers) {
  const Reading json{.format = Format::json};
  expect_in_any_pieces("1", "[\"a\",1]\n[\"b\",2]\n", {"a", "b"}, json);
  expect_in_any_pieces("2", "[{\"k\":1},7]\n[{\"k\":2},8]\n", {"7", "8"}, json);
  expect_in_any_pieces("1", "[\n  [\"a\",1],\n  [\"b\",2]\n]\n", {"a", "b"}, json);
  expect_in_any_pieces("1", "[\n  \"a\",\n  1\n]\n[\n  \"b\"\n]\n", {"a", "b"}, json);
}

TEST(JsonDocument, GivesNestedValuesOnOneLine) {
  expect_in_any_pieces("a", "{\n \"a\": [\n  \"b \\\" c\",\n  {\"d\": 1}\n ]\n}", {R"(["b \" c",{"d":1}])"});
}

TEST(JsonDocument, AcceptsNoBrokenRecordByTheShapesOfOthers) {
  std::string text = "[{}";
  Lines values{"~"};
  for (int i = 0; i < 1000; ++i) {
    text += concat(",{\"n", i, "\":1,\"k\":2},{\"n", i, "\":1\n1{}}");
    values.insert(values.end(), {"2", "bad"});
  }
  expect_values("k", {}, text + ']', values, text.size() + 1);
}

TEST(JsonElements, AreRows) {
  const std::string text = R"({"id":1,"a":[{"x":"\u0070","b":[1,2]},{"b":[]},{"x":null,"b":[[3], null]}]}
{"id":2,"a":[]}
{"id":3,"a":null}
{"id":4}
{"id":5,"a":{"x":"q","b":"[r]"}}
)";
  expect_in_any_pieces("id a[].x", text, {"1|p", "1|~", "1|", "5|q"});
  expect_in_any_pieces("a[].b[] a[].x id", text, {"1|p|1", "2|p|1", "[3]||1", "||1", "[r]|q|5"});
  expect_in_any_pieces("a[].b[][]", text, {"1", "2", "3", "[r]"});
  expect_in_any_pieces("[]", " [\"a\", 1] \n5\n[]\n", {"a", "1", "bad"});
  expect_in_any_pieces(".[].k", "[\n{\"k\":1},{\"k\":2}]", {"1", "2"});
  expect_in_any_pieces("ids[] a[]b", "{\"ids[]\":\"7\",\"a[]b\":8}\n", {"7|8"});
  expect_in_any_pieces("ids[] tags[]", "ids[]=7 tags[]=[a]\n", {"7|[a]"}, {.format = Format::logfmt});
}

TEST(JsonElements, ComeFromOneArrayAtATime) {
  for (const char* fields : {"a[] b[]", "a[].b[] a[].c[]", "a[].x a.b[]"}) {
    EXPECT_THROW(layout_of(asking(fields), "{\"a\":[]}\n"), Error) << fields;
  }
}

// Writes random records in some style, and lists the rows of "top.list[].k" and of "top.list[].in[]" with it.
class RandomDocument {
 public:
  explicit RandomDocument(unsigned seed)
      : random_(seed), spaces_(Lines{"", " ", "\n  ", "\r\n\t"}[seed % 4]) {
    const bool is_array = seed % 3 == 0;
    Lines records;
    // A long first record is read by elements.
    for (size_t i = 1 + random_() % 4; i > 0; --i) {
      records.push_back(record(records.empty() && seed % 5 < 2 ? 300 : 5));
    }
    if (is_array) {
      text = list('[', records);
    } else {
      for (const std::string& one : records) text += one + spaces_;
    }
  }

  std::string text;
  Lines keys;
  Lines pairs;

 private:
  std::string list(char opener, const Lines& items) const {
    std::string all(1, opener);
    for (const std::string& item : items) all += concat(&item == items.data() ? "" : ",", spaces_, item);
    return concat(all, spaces_, opener == '[' ? ']' : '}');
  }

  std::string member(std::string_view name, const std::string& value) const {
    return concat('"', name, '"', spaces_, ':', spaces_, value);
  }

  std::string noise() {
    const Lines pieces{"]", "}", "[", "{", ",", ":", "\\\\", "\\\"", "list", std::string(30, 'x')};
    std::string string = '"' + random_text(random_, pieces, 8) + '"';
    if (random_() % 2 == 0) return string;
    return list('{', {member("list", list('[', {string, "{\"k\":0}"})), member("top", "{\"list\":[1]}")});
  }

  std::string element() {
    const std::string key = concat(random_() % 100);
    Lines inner(random_() % 3);
    for (std::string& value : inner) pairs.push_back(concat(key, '|', value = concat(random_() % 10)));
    keys.push_back(key);
    return list('{', {member("x", noise()), member("in", list('[', inner)), member("k", key)});
  }

  std::string record(size_t size) {
    Lines elements(size / 2 + random_() % size);
    std::ranges::generate(elements, [&] { return element(); });
    const std::string array = list('[', elements);
    const std::string top = random_() % 4 == 0 && size < 10
                                ? member("top.l\\u0069st", array)
                                : member("top", list('{', {member("lis", noise()), member("list", array)}));
    return list('{', {top, member("list", noise())});
  }

  std::mt19937 random_;
  std::string spaces_;
};

TEST(JsonDocument, AgreesWithItsWriterByElementsAndByRecords) {
  size_t by_elements = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    const RandomDocument document(seed);
    for (const bool needs_records : {false, true}) {
      for (const auto& [fields, values] : {std::pair("top.list[].k", &document.keys),
                                           std::pair("top.list[].k top.list[].in[]", &document.pairs)}) {
        formats::Request request = asking(fields);
        request.needs_records = needs_records;
        const auto layout = layout_of(request, document.text);
        by_elements += layout->element_depth;
        const size_t piece = (document.text.size() < 4000 ? 1 : 300) + seed * seed % 131;
        for_each_target(
            [&] { EXPECT_EQ(read_rows(request, *layout, document.text, piece).values, *values) << seed; });
      }
    }
  }
  EXPECT_GT(by_elements, 40);
}

}  // namespace
}  // namespace tallyho::testing
