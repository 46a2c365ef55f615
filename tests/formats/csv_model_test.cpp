#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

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
  Lines cells_{""};
  size_t lines_ = 0;
  bool bad_ = false;
};

TEST(Csv, AgreesWithAPlainModelOnEveryTargetInAnyPieces) {
  const auto layout =
      layout_of(asking("3 1 30", {.format = Format::csv, .delimiter = ",", .header = false}), "");
  const std::vector<Lines> alphabets = {
      {",", "\"", "\n", "\r", "x", " "},
      {",", ",", ",", ",\"a\nb\",", ",\"\"\"\",", "text", std::string(70, 'y'), "x\"", "\r\n"},
      {"a,b,c,d,e,f,g,h,", "\"q\",", ",", "x,", "\n"},
      {"\"\"", "\n", "\n", "1"},
  };
  std::mt19937 random(1);
  for (size_t round = 0; round < 24; ++round) {
    const Lines& alphabet = alphabets[round % alphabets.size()];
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
