#include "tallyho/units.hpp"

#include <gtest/gtest.h>

#include "base/bytes.hpp"
#include "tallyho/run.hpp"

namespace tallyho::testing {
namespace {

using std::chrono::seconds;

TEST(Units, Spans) {
  EXPECT_EQ(parse_span("30s"), seconds(30));
  EXPECT_EQ(parse_span("1h30m"), seconds(5400));
  EXPECT_EQ(parse_span("1.5y"), std::chrono::months(18));
  EXPECT_EQ(parse_span("0.5w"), seconds(302'400));
  for (const char* text :
       {"", "5", "0s", "1.5s", "-1h", "1M", "1.5mo", "1mo1d", "101y", "1h ago", "99999999999999999999w"}) {
    EXPECT_THROW(parse_span(text), Error) << text;
  }
}

TEST(Units, Sizes) {
  EXPECT_EQ(parse_size("1048576"), kMiB);
  EXPECT_EQ(parse_size("512MiB"), 512 * kMiB);
  EXPECT_EQ(parse_size("1.5g"), 1536 * kMiB);
  EXPECT_NEAR(static_cast<double>(parse_size("25%")) / static_cast<double>(available_memory()), 0.25, 0.1);
  for (const char* text : {"", "M", "0", "-1M", "1X", "1MM", "101%", "99999999999999999999T"}) {
    EXPECT_THROW(parse_size(text), Error) << text;
  }
}

}  // namespace
}  // namespace tallyho::testing
