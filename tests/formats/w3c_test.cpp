#include <gtest/gtest.h>

#include "formats/reading.hpp"

namespace tallyho::testing {
namespace {

TEST(W3c, FollowsTheLatestHeaderInChunksOfAnySize) {
  const std::string text =
      "#Version: 1.0\r\n#Fields: date time cs-uri-stem\r\n2000-10-10 13:55:36 /a#Fields:\r\ncut short\r\n\r\n"
      "#Date: later\n#Fields: cs(User-Agent) CS-URI-STEM time date \nan agent\t/b\t13:55:37\t2000-10-11\n"
      "#fields: other\nx";
  for (const size_t piece : {1, 2, 7, 50, 4096}) {
    expect_values(
        "cs-uri-stem @ 1", {}, text,
        {"/a#Fields:|2000-10-10T13:55:36|2000-10-10", "bad", "/b|2000-10-11T13:55:37|an agent", "~|~|x"},
        piece);
    EXPECT_EQ(read_in_pieces(*layout_of(asking("other"), text), 1, text, piece).lines, 10U);
  }
}

}  // namespace
}  // namespace tallyho::testing
