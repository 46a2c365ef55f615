#include "tallyho/output.hpp"

#include <gtest/gtest.h>

#include <random>
#include <sstream>

#include "output/figures.hpp"
#include "output/glyphs.hpp"

namespace tallyho::output {
namespace {

using namespace std::string_literals;
using Cells = std::vector<std::string>;

const Header kOneKey{.numbers = {"count"}, .keys = {"key"}};

// Each row's count is the number in the column named "count".
std::string print(const Printing& printing, const Header& header, const std::vector<Cells>& rows) {
  std::string text;
  const auto printer = make_printer(printing, [&](std::string_view piece) { text += piece; });
  printer->begin(header);
  for (const Cells& row : rows) {
    const std::vector<std::string_view> cells(row.begin(), row.end());
    printer->row({std::stoull(row[header.compared ? 1 : 0]), std::span(cells).first(header.numbers.size()),
                  std::span(cells).subspan(header.numbers.size())});
  }
  printer->end();
  return text;
}

Cells lines_of(const std::string& text) {
  Cells lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

TEST(Output, EachFormEscapesAKey) {
  const struct {
    Form form;
    std::string key;
    std::string row;
  } cases[] = {
      {Form::tsv, "a\tb\\\0\xFF\033"s, "1\ta\tb\\\0\xFF\033"s},
      {Form::tsv, "a line that is longer than a vector\r\n", "1\ta line that is longer than a vector\\r\\n"},
      {Form::uniq, "a\tb\n", "      1 a\tb\\n"},
      {Form::csv, "", "1,"},
      {Form::csv, "\"a\",\"", "1,\"\"\"a\"\",\"\"\""},
      {Form::csv, "-1.5e3", "1,-1.5e3"},
      {Form::csv, "+44", "1,+44"},
      {Form::csv, "-inf", "1,'-inf"},
      {Form::csv, "-1+2", "1,'-1+2"},
      {Form::csv, " =A1,B1", "1,\"' =A1,B1\""},
      {Form::csv, "\t1", "1,'\t1"},
      {Form::csv, "@x", "1,'@x"},
      {Form::csv, "＝1", "1,'＝1"},
      {Form::json, "é\\\"\n\033\u009B\u2028\U000E0041",
       R"({"count":1,"key":"é\\\"\n\u001B\u009B\u2028\uDB40\uDC41"})"},
      {Form::json, "\xC0\xAF", R"({"count":1,"key":"\\xC0\\xAF","key_base64":"wK8="})"},
      {Form::json, "\xED\xA0\x80", R"({"count":1,"key":"\\xED\\xA0\\x80","key_base64":"7aCA"})"},
  };
  for (const auto& [form, key, row] : cases) {
    EXPECT_EQ(lines_of(print({form}, kOneKey, {{"1", key}})).back(), row);
  }
}

TEST(Output, TsvEscapesTabsBetweenKeys) {
  EXPECT_EQ(print({Form::tsv}, {{"count", "max_x"}, {"a", "b"}}, {{"1", "", "x\ty", ""}}), "1\t\tx\\ty\t\n");
}

TEST(Output, JsonNamesNeverClash) {
  EXPECT_EQ(
      print({Form::json}, {{"count", "max_x"}, {"count", "a_base64", "a"}}, {{"1", "", "x", "y", "\xFF"}}),
      R"({"count":1,"max_x":null,"count_2":"x","a_base64":"y","a_2":"\\xFF","a_2_base64":"/w=="})"
      "\n");
}

TEST(Output, KeysLongerThanTheBuffersComeOutWhole) {
  const std::string key(100'000, 'k');
  for (const Form form : {Form::table, Form::tsv, Form::csv, Form::json, Form::markdown, Form::uniq}) {
    EXPECT_NE(print({form}, kOneKey, {{"2", "a"}, {"1", key}}).find(key), std::string::npos);
  }
}

TEST(Output, NoFormSendsControlsToATerminal) {
  const std::string key = "\033[2J\a\r\x7F\u009B\x9B\u202E\u202C\"";
  for (const Form form : {Form::table, Form::tsv, Form::csv, Form::json, Form::markdown, Form::uniq}) {
    std::string text = print({form, Terminal{200}}, {{"count"}, {key}}, {{"1", key}});
    std::erase_if(text, [](char byte) { return byte == '\n' || byte == '\t'; });
    EXPECT_EQ(printable(text), text);
  }
  EXPECT_EQ(printable(key), R"(\x1B[2J\x07\r\x7F\u009B\x9B\u202E\u202C")");
}

TEST(Table, AlignsPointsAndWideCharacters) {
  const Header header{.numbers = {"count", "sum_x"}, .keys = {"city", "k"}, .sorted_by = 0, .total = 2500};
  EXPECT_EQ(print({Form::table}, header,
                  {{"1600", "-1234.5", "東京", "a"}, {"500", "", "", " "}, {"1", "0.125", "é", "c"}}),
            "count   share       sum_x                        city     k\n"
            "1,600   64.0%  -1,234.5    ████████████████████  東京     a\n"
            "  500   20.0%       -      ██████▎               (empty)  (blank)\n"
            "    1   <0.1%       0.125  ▏                     é        c\n"
            "2,500 in all, 399 not shown (16.0%)\n");
}

TEST(Table, ShowsRisesAndFalls) {
  const Header header{{"change", "count", "before"}, {"key"}, false, false, true, 0, 21};
  EXPECT_EQ(print({Form::table}, header,
                  {{"15", "20", "5", "up"}, {"0", "1", "1", "same"}, {"-5", "0", "5", "down"}}),
            "change   trend  count  before                        key\n"
            "   +15   +300%     20       5       ███████████████  up\n"
            "     0      0%      1       1                        same\n"
            "    -5    gone      0       5  █████                 down\n"
            "21 in all, 0 not shown\n");
}

TEST(Table, HistogramMarksABarBeyondItsScale) {
  const Header header{.numbers = {"count"}, .keys = {"time"}, .grouped = true, .timed = true, .total = 12};
  EXPECT_EQ(print({Form::table, Terminal{31}, 0}, header, {{"2", "0:00"}, {"0", "0:01"}, {"10", "0:02"}}),
            "count   share  time\n"
            "    2   16.7%  0:00  ██████████\n"
            "    0    0.0%  0:01\n"
            "   10   83.3%  0:02  █████████▶\n"
            "12 in all, 0 not shown\n");
}

TEST(Table, ShortensInTheMiddle) {
  const Header header{.numbers = {"count"}, .keys = {"key"}, .total = 2};
  const Cells lines = lines_of(
      print({Form::table, Terminal{24}}, header, {{"1", "abcdefghijklmnop"}, {"1", "一二三四五六七"}}));
  EXPECT_EQ(lines[1], "    1   50.0%  abcd…mnop");
  EXPECT_EQ(lines[2], "    1   50.0%  一二…六七");
}

TEST(Table, RandomRowsFitEveryWidth) {
  const Cells pieces{"a", "word ", "界", "e\u0301", "\033", "\xFF", "😀"};
  std::mt19937 random(1);
  for (size_t width = 40; width < 140; ++width) {
    std::vector<Cells> rows(20, Cells(3));
    for (Cells& row : rows) {
      row[0] = std::to_string(random() % 100'000);
      for (size_t n = random() % width; n > 0; --n) row[1 + random() % 2] += pieces[random() % pieces.size()];
    }
    const Header header{.numbers = {"count"}, .keys = {"a", "b"}, .total = 2'000'000};
    Cells lines = lines_of(print({Form::table, Terminal{width}, random() % 2000}, header, rows));
    ASSERT_EQ(lines.size(), rows.size() + 2);
    lines.pop_back();
    for (const std::string& line : lines) EXPECT_LE(shown_width(line), width) << line;
  }
}

TEST(Table, MarkdownKeepsTextAsText) {
  const Header header{.numbers = {"count"}, .keys = {"a_b"}, .total = 4};
  EXPECT_EQ(print({Form::markdown}, header, {{"2", "<b>\\|*`"}, {"1", "http://www.a 1:2"}}),
            R"(| count |  share | a\_b               |
| ----: | -----: | ------------------ |
|     2 |  50.0% | \<b\>\\\|\*\`      |
|     1 |  25.0% | http\://www\.a 1:2 |

4 in all, 1 not shown (25.0%)
)");
}

TEST(Figures, RoundingNeverHidesADifference) {
  EXPECT_EQ(share_text(0, 0), "0.0%");
  EXPECT_EQ(share_text(UINT64_MAX - 1, UINT64_MAX), ">99.9%");
  EXPECT_EQ(share_text(7, 7), "100.0%");
  EXPECT_EQ(trend_text(1001, 1000), "+<1%");
  EXPECT_EQ(trend_text(-1, -2), "+50%");
  EXPECT_EQ(trend_text(1e9, 1), "+>999%");
  EXPECT_EQ(figure_of("-123456").whole, "-123,456");
}

TEST(Fields, ListsSamplesThatFit) {
  std::string text;
  print_fields({"json", {{0, "url", {"/a", "", "/too/long/to/fit"}}, {12, "a\033", {}}}},
               {.terminal = Terminal{30}}, [&](std::string_view piece) { text += piece; });
  EXPECT_EQ(text, "format: json\n      url    /a,  \"\"\n  12  a\\x1B\n");
}

}  // namespace
}  // namespace tallyho::output
