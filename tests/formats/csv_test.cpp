#include "formats/csv.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/fail.hpp"
#include "support/chunked.hpp"
#include "support/errors.hpp"

namespace tallyho::testing {
namespace {

using formats::FieldRef;
using formats::Request;
using Texts = std::vector<std::string>;

Request request_for(const Texts& fields) {
  Request request;
  for (const std::string& field : fields) {
    request.fields.push_back(std::isdigit(field[0]) != 0 ? FieldRef{std::stoul(field), ""}
                                                         : FieldRef{0, field});
  }
  return request;
}

std::unique_ptr<formats::Layout> table_of(std::string_view text, const Texts& fields,
                                          Format format = Format::csv) {
  return formats::table_layout(format, request_for(fields), Padded(text).view(), true);
}

Texts read_table(std::string_view text, const Texts& fields, Format format = Format::csv) {
  return read_in_pieces(*table_of(text, fields, format), fields.size(), text, 7).values;
}

TEST(Csv, ReadsTablesAsPeopleSaveThem) {
  struct Case {
    std::string text;
    Texts fields;
    Texts records;
  };
  const std::vector<Case> cases = {
      {"a,b\r\n\"x,\"\"y\"\"\",\"1\r\n2\"\r\n", {"b", "a"}, {"1\r\n2|x,\"y\""}},
      {"a,b\n3\" nail,x\"y\n", {"a", "b"}, {"3\" nail|x\"y"}},
      {"a,b\n1\n1,2,3\n1,\n", {"b"}, {"~", "2", ""}},
      {"a,b\n,\n\n\"\", \n\"\"\"\",\n", {"a"}, {"\""}},
      {"a,b\n1,\"open\n2,\"x\"\n\"3\" ,y\n", {"a"}, {"bad", "3"}},
      {"Towns, 2024;\n\n\"Town \";n\nUlm;1,5\n", {"town", "n"}, {"Ulm|1,5"}},
      {"Sales\nRegion;Sales\nx;5\n", {"sales"}, {"5"}},
      {"Sales,\nRegion,Sales\nx,5\n", {"sales"}, {"5"}},
      {"sep=|\na|b,c\n1|2,3\n", {"2"}, {"2,3"}},
      {"a\tb\n\"1\t\"\t2\n", {"b"}, {"2"}},
      {"\n;\nx;y, z\n1,5;2,5\n", {"2"}, {"2,5"}},
      {"amount\n12,5\n\"3\"\n", {"amount"}, {"12,5", "3"}},
      {"A,a,a\n1,2,3\n", {"a"}, {"2"}},
      {"t,Timestamp\n1,2\n", {""}, {"2"}},
      {"a,b", {"a"}, {}},
      {"", {"a"}, {}},
  };
  for (const Case& one : cases) EXPECT_EQ(read_table(one.text, one.fields), one.records) << one.text;
  EXPECT_EQ(read_table("a\tb\n\"x\t1\n\t\ny\"\t2\n", {"a", "b"}, Format::tsv), (Texts{"\"x|1", "y\"|2"}));
}

TEST(Csv, SaysWhatItTookForTheHeader) {
  EXPECT_EQ(table_of("a,b\n1,2\n", {"a"})->notes, Texts{});
  EXPECT_EQ(table_of("T\n\na,b\n1,2,3\n", {"a"})->notes,
            (Texts{"the header is line 3; skipped 1 title row above it",
                   "line 4 has 3 cells, but the header has 2"}));
  EXPECT_EQ(table_of("a,b\n", {"1"})->notes,
            Texts{"line 1 was taken as the header; give --no-header if it is data"});
  EXPECT_EQ(table_of("Title,,\n,b,c\n1,2,3\n", {})->names, (Texts{"", "b", "c"}));
}

TEST(Csv, TakesTheDecimalMarkFromTheNumbersOrTheSeparator) {
  EXPECT_EQ(table_of("a,b\n\"1,234\",1\n", {"a"})->decimal_mark, '.');
  EXPECT_EQ(table_of("a;b\n1,234;1.5\n", {"a"})->decimal_mark, ',');
  EXPECT_EQ(table_of("a;b\n1.234;\n1.5;\n", {"a"})->decimal_mark, '.');
  EXPECT_EQ(table_of("a,b\n\"1,234\",\n\"1,5\",\n", {"a"})->decimal_mark, ',');
  EXPECT_EQ(table_of("a;b\n1,5;\n1.5;\n", {"a"})->decimal_mark, 0);
  EXPECT_EQ(table_of("a\tb\n1,234\t\n", {"a"})->decimal_mark, 0);
}

TEST(Csv, NamesWhatIsWrong) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"Title\ncity;n\nUlm;1\n", "citty", "no column is named 'citty'; did you mean 'city'?"},
      {"\n\"a,b\n1,2\n", "a", "line 2: a quote is not closed"},
      {"a,b\r1,2\r", "a", "its lines end with CR alone"},
      {"\"a\",\"b\"\r\"1\",\"2\"\r", "a", "its lines end with CR alone"},
      {"a,b\n", "", "no column has the name of a time"},
  };
  for (const auto& one : cases) {
    expect_error(Error::Kind::failure, one[2], [&] { table_of(one[0], {one[1]}); });
  }
  expect_error(Error::Kind::failure, "--format csv", [] { table_of("\"a\"\t\"b\"\n", {"a"}, Format::tsv); });
}

TEST(Csv, WarnsOfDatesSavedAsNumbers) {
  const auto notes = [](std::string_view text) {
    const Request request{.fields = {{}}, .needs_time = true};
    return formats::table_layout(Format::csv, request, Padded(text).view(), true)->notes.size();
  };
  EXPECT_EQ(notes("time\n45322.5\n45323\n"), 1U);
  EXPECT_EQ(notes("time\n43200\n86400\n"), 0U);
}

TEST(Csv, WaitsForTheHeader) {
  const auto ready = [](std::string_view head) {
    return formats::table_layout(Format::csv, request_for({"b"}), Padded(head).view(), false) != nullptr;
  };
  EXPECT_FALSE(ready("Title\na,b"));
  EXPECT_FALSE(ready("Title\nb,\"c\n"));
  EXPECT_FALSE(ready("b," + std::string(20'000, 'x')));
  EXPECT_TRUE(ready("Title\na,b\n"));
}

TEST(Csv, IsRecognised) {
  const auto format = [](std::string_view head) {
    return formats::looks_like_table(request_for({"b"}), Padded(head).view(), true);
  };
  EXPECT_EQ(format("a;b\n1;2\n"), Format::csv);
  EXPECT_EQ(format("a,c\n1,2\n"), Format::csv);
  EXPECT_EQ(format("a\tb\n\"1\t2\n"), Format::tsv);
  EXPECT_EQ(format("a\tb\n\"1\n\"\t2\n"), Format::csv);
  EXPECT_EQ(format("{\n a: 1,\n c: 2,\n d: 3,\n}\n"), std::nullopt);
  EXPECT_EQ(format("a\nb\nc, d\n"), std::nullopt);
}

// Cells 3, 1 and 30 of each row, a byte at a time.
class CsvModel {
 public:
  explicit CsvModel(std::string_view text) {
    for (size_t at = 0; at < text.size(); ++at) {
      const bool line_end = text[at] == '\r' && (at + 1 == text.size() || text[at + 1] == '\n');
      if (!line_end || state_ == State::quoted) take(text[at]);
    }
    records.unfinished = state_ == State::quoted;
    if (!records.unfinished && !text.ends_with('\n')) take('\n');
  }

  Records records;

 private:
  enum class State { start, plain, quoted, closed, trailing };

  void take(char byte) {
    if (byte == '\n') ++lines_;
    if (state_ == State::quoted) {
      if (byte == '"') state_ = State::closed;
      if (byte != '"') cells_.back() += byte;
    } else if (byte == '"' && (state_ == State::start || state_ == State::closed)) {
      if (state_ == State::closed) cells_.back() += byte;
      state_ = State::quoted;
    } else if (byte == ',' || byte == '\n') {
      if (byte == '\n') end_row();
      cells_.emplace_back();
      state_ = State::start;
    } else if (state_ == State::closed || state_ == State::trailing) {
      bad_ = bad_ || byte != ' ';
      state_ = State::trailing;
    } else {
      cells_.back() += byte;
      state_ = State::plain;
    }
  }

  void end_row() {
    const auto filled = [](const std::string& cell) {
      return cell.find_first_not_of(' ') != std::string::npos;
    };
    const bool counts = bad_ || std::ranges::any_of(cells_, filled);
    cells_.resize(30, "~");
    if (counts) records.values.push_back(bad_ ? "bad" : concat(cells_[2], '|', cells_[0], '|', cells_[29]));
    records.lines = lines_;
    cells_.clear();
    bad_ = false;
  }

  State state_ = State::start;
  Texts cells_{""};
  size_t lines_ = 0;
  bool bad_ = false;
};

TEST(Csv, AgreesWithAPlainModelOnEveryTargetInAnyPieces) {
  Request request = request_for({"3", "1", "30"});
  request.reading = {.delimiter = ',', .header = false};
  const auto layout = formats::table_layout(Format::csv, request, kMissing, true);
  const std::vector<Texts> alphabets = {
      {",", "\"", "\n", "\r", "x", " "},
      {",", ",", ",", ",\"a\nb\",", ",\"\"\"\",", "text", std::string(70, 'y'), "x\"", "\r\n"},
      {"a,b,c,d,e,f,g,h,", "\"q\",", ",", "x,", "\n"},
      {"\"\"", "\n", "\n", "1"},
  };
  std::mt19937 random(1);
  for (size_t round = 0; round < 24; ++round) {
    const Texts& alphabet = alphabets[round % alphabets.size()];
    std::string text;
    while (text.size() < 2000) text += alphabet[random() % alphabet.size()];
    const Records expected = CsvModel(text).records;
    for_each_target([&] {
      for (const size_t piece : {3, 64, 201, 5000}) {
        const Records found = read_in_pieces(*layout, 3, text, piece);
        ASSERT_EQ(found.values, expected.values) << "round " << round << ", piece " << piece;
        ASSERT_EQ(found, expected) << "round " << round << ", piece " << piece;
      }
    });
  }
}

}  // namespace
}  // namespace tallyho::testing
