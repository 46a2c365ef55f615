#include "values/time_buckets.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/fail.hpp"
#include "tallyho/units.hpp"
#include "values/time.hpp"
#include "values/time_bound.hpp"
#include "values/zones.hpp"

namespace tallyho::testing {
namespace {

std::string buckets_from(const char* zone, const std::string& time, std::string_view span) {
  use_zone(zone);
  TimeBuckets buckets(parse_span(span));
  const int64_t first = buckets.start(parse_time_bound(time, {}).seconds);
  const int64_t second = buckets.next(first);
  return concat(format_time(first), ' ', format_time(second).substr(8), ' ',
                format_time(buckets.next(second)).substr(8));
}

TEST(TimeBuckets, FollowTheLocalClock) {
  EXPECT_EQ(buckets_from(kBerlin, "2024-10-27 02:30", "1h"),
            "2024-10-27T02:00:00+02:00 27T02:00:00+01:00 27T03:00:00+01:00");
  EXPECT_EQ(buckets_from(kBerlin, "2024-10-27 23:30", "1d"),
            "2024-10-27T00:00:00+02:00 28T00:00:00+01:00 29T00:00:00+01:00");
  EXPECT_EQ(buckets_from(kBerlin, "2024-03-31 12:00", "1w"),
            "2024-03-25T00:00:00+01:00 01T00:00:00+02:00 08T00:00:00+02:00");
  EXPECT_EQ(buckets_from(kHavana, "2024-03-10 12:00", "1d"),
            "2024-03-10T01:00:00-04:00 11T00:00:00-04:00 12T00:00:00-04:00");
  EXPECT_EQ(buckets_from(kHavana, "2024-11-03 12:00", "1d"),
            "2024-11-03T00:00:00-04:00 04T00:00:00-05:00 05T00:00:00-05:00");
  EXPECT_EQ(buckets_from(kKathmandu, "1969-12-31 23:59", "1h"),
            "1969-12-31T23:00:00+05:45 01T00:00:00+05:45 01T01:00:00+05:45");
}

TEST(TimeBuckets, MonthsFollowTheCalendar) {
  EXPECT_EQ(buckets_from(kBerlin, "2024-03-01 00:30", "1mo"),
            "2024-03-01T00:00:00+01:00 01T00:00:00+02:00 01T00:00:00+02:00");
  EXPECT_EQ(buckets_from(kHavana, "2024-09-30 23:30", "3mo"),
            "2024-07-01T00:00:00-04:00 01T00:00:00-04:00 01T00:00:00-05:00");
  EXPECT_EQ(buckets_from(kKathmandu, "1969-12-31 23:59", "10y").substr(0, 25), "1960-01-01T00:00:00+05:45");
}

TEST(TimeBuckets, AnExactTimeKeepsItsFraction) {
  use_zone("UTC");
  EXPECT_EQ(format_exact_time(kDecimalOne), "1970-01-01T00:00:01+00:00");
  EXPECT_EQ(format_exact_time(kDecimalOne / 20), "1970-01-01T00:00:00.050+00:00");
  EXPECT_EQ(format_exact_time(-1'000'000'000), "1969-12-31T23:59:59.999999999+00:00");
}

TEST(TimeBuckets, TileTimeInAnyOrder) {
  std::mt19937 random(1);
  for (const char* zone : {kBerlin, kHavana}) {
    use_zone(zone);
    for (const char* span : {"45m", "1h", "2h", "1d", "30d", "1mo", "5mo", "1y"}) {
      TimeBuckets buckets(parse_span(span));
      for (int64_t bucket = buckets.start(kEleven); bucket < kEleven + 300 * kSecondsInDay;) {
        const int64_t next = buckets.next(bucket);
        for (const int64_t time :
             {next - 1, bucket, bucket + static_cast<int64_t>(random()) % (next - bucket)}) {
          ASSERT_EQ(buckets.start(time), bucket) << format_time(time) << " in " << span;
        }
        ASSERT_LT(buckets.start(bucket - 1), bucket);
        bucket = next;
      }
    }
  }
}

}  // namespace
}  // namespace tallyho::testing
