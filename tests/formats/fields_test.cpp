#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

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
  expect_model("7 1 40 2", {.delimiter = ","}, {",", ",", " ", "a", std::string(70, 'x')},
               [](const std::string& line) { return some_cells(split_at(line, ',')); });
}

TEST(Fields, SplitAtACharacterOfSeveralBytes) {
  expect_values("2 3 4", {.delimiter = "§"}, "a§°b§\n§§c§d\nç\n", {"°b||~", "|c|d", "~|~|~"});
}

TEST(Fields, NulPaddingIsNotData) {
  expect_values("1", {}, "\0\0\0a b\n\0a b\na\0\0 b\n"s, {"a", "\0a"s, "a\0\0"s});
}

}  // namespace
}  // namespace tallyho::testing
