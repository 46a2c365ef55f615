#include "values/time.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/fail.hpp"
#include "support/text.hpp"
#include "values/time_bound.hpp"
#include "values/time_buckets.hpp"
#include "values/zones.hpp"

namespace tallyho::testing {
namespace {

std::string reading_of(TimeReader& reader, std::string_view text) {
  const std::optional<Instant> instant = reader.read(Padded(text).view());
  return instant ? concat(instant->seconds - kEleven, '+', instant->nanoseconds) : "none";
}

TEST(Time, ReadsEverySpelling) {
  use_zone(kBerlin);
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
      {"0+0",
       {"2024-01-31T23:00:00Z",
        "2024-02-01 00:00:00",
        "2024-02-01",
        "2024-01-31T24:00:00",
        "2024-01-31t23:00z",
        "2024-02-01T04:45:00+05:45",
        "2024-01-31T18:00:00-05",
        "20240131T230000Z",
        "20240201",
        "20240201000000",
        "2024-02-01 00:00:00 +0100 CET",
        "2024-01-31 23:00:00 UTC",
        "2024-02-01T00:00+01:00[Europe/Paris]",
        "[31/Jan/2024:23:00:00 +0000]",
        "01/Feb/2024:00:00:00 +0100",
        "Wed, 31 Jan 2024 23:00:00 GMT",
        "Thu Feb  1 00:00:00 2024",
        "February 1, 2024 12:00 AM",
        "1/31/2024 11:00:00 PM UTC",
        "1/31/2024 11:00:00 p.m. utc",
        "2024/2/1 0:00",
        "01.02.2024",
        "1-FEB-2024",
        "1-Feb-24",
        "2024/2/1 00:00:00 CET",
        "2024-02-01 01:00:00 CEST",
        "Feb  1 00:00:00",
        "0201 00:00:00.000000",
        "02-01 00:00:00.000",
        "Wed Jan 31 23:00:00 UTC 2024",
        "Wed Jan 31 22:00:00 2024 -0100",
        "2024-02-01-00.00.00.000000",
        "1/31/24 23:00:00:000 GMT",
        "31/01/2024 23:00 UTC",
        " 2024-02-01 ",
        "1706742000",
        "1706742000000",
        "1706742000000000",
        "1706742000000000000",
        "1.706742e+09"}},
      {"0+500000000",
       {"2024-01-31T23:00:00.5Z", "2024-02-01 00:00:00,500", "2024-01-31T23:00:00.5000000009Z",
        "1706742000.5", "1706742000500", "1706742000500.0000001", "1706742000500000000"}},
      {"59+0", {"2024-01-31T23:00:60Z"}},
      {"-1706742000+0", {"0", "1970-01-01T00:00:00Z"}},
      {"none",
       {"", "-", "-1", "yesterday", "01/02/2024", "31.01.24", "2024-02-30", "2024-13-01",
        "2024-01-31T25:00:00Z", "2024-01-31T23:60:00Z", "2024-01-31 23:00:00 EST", "2024-01-31T23:00:00Zx",
        "2024-01-31 13:00 PM", "Jan 31", "17/06/09", "23:00:00", "2024-01", "17067420000000000000"}},
  };
  TimeReader reader({.reference = kEleven});
  for (const auto& [expected, texts] : cases) {
    for (const std::string& text : texts) {
      EXPECT_EQ(reading_of(reader, text), expected) << text;
      EXPECT_EQ(reading_of(reader, text), expected) << text << ", again";
    }
  }
  TimeReader utc({.utc = true});
  EXPECT_EQ(reading_of(utc, "2024-01-31 23:00:00"), "0+0");
}

TEST(Time, WhatCameBeforeChangesNothing) {
  use_zone(kBerlin);
  const std::vector<std::string> texts = {
      "2024-01-31T23:00:00Z",      "2024-03-31 02:30:00.25",          "31/Jan/2024:23:00:00 +0130",
      "1/31/2024 11:00:00 PM",     "2024-1-3 12:00:00,5 UTC",         "20240131T230000",
      "Feb  1 23:59:59.123456789", "Sun Oct 27 02:00:00.123456 2024", "2024-10-27 02:59:59 CET",
      "Feb  2 00:00:00",           "Jan 31, 2024 1:55:36 PM"};
  std::mt19937 random(1);
  TimeReader reader({.reference = kEleven});
  for (size_t round = 0; round < 20'000; ++round) {
    std::string text = texts[round / 100 % texts.size()];
    constexpr std::string_view kBytes = "01259:., Z-";
    if (round % 2 == 1) {
      text.replace(random() % (text.size() + 1), random() % 2, 1, kBytes[random() % kBytes.size()]);
    }
    TimeReader fresh({.reference = kEleven});
    ASSERT_EQ(reading_of(reader, text), reading_of(fresh, text)) << text;
  }
}

TEST(Time, LocalTimesAgreeWithLibc) {
  for (const char* zone : {kBerlin, kHavana, kKathmandu}) {
    use_zone(zone);
    TimeReader reader;
    for (int64_t time = kEleven; time < kEleven + 366 * kSecondsInDay; time += 3541) {
      const std::string text = format_time(time);
      ASSERT_EQ(reader.read(Padded(text).view())->seconds, time) << text;
      const std::string clock = text.substr(0, 19);
      // Of a time that repeats, the first is meant.
      const int64_t first = format_time(time - 3600).starts_with(clock) ? time - 3600 : time;
      ASSERT_EQ(reader.read(Padded(clock).view())->seconds, first) << text;
    }
  }
}

std::string time_in(std::string_view text, const TimeStyle& style) {
  const std::optional<Instant> instant = TimeReader(style).read(Padded(text).view());
  return instant ? format_time(instant->seconds) : "none";
}

TEST(Time, AMissingYearIsTheLatestWithinADayOfTheReference) {
  use_zone("UTC");
  const TimeStyle style{.reference = parse_time_bound("2023-12-31 12:00", {}).seconds};
  EXPECT_EQ(time_in("Dec 31 23:10:00", style), "2023-12-31T23:10:00+00:00");
  EXPECT_EQ(time_in("Jan  1 12:00:00", style), "2024-01-01T12:00:00+00:00");
  EXPECT_EQ(time_in("Jan  1 12:00:01", style), "2023-01-01T12:00:01+00:00");
  EXPECT_EQ(time_in("Feb 29 08:00:00", style), "2020-02-29T08:00:00+00:00");
  EXPECT_EQ(time_in("Feb 30 08:00:00", style), "none");
}

TEST(Time, TheZonesNameSettlesTheHourThatRepeats) {
  use_zone(kBerlin);
  EXPECT_EQ(time_in("2024-10-27 02:30:00 CEST", {}), "2024-10-27T02:30:00+02:00");
  EXPECT_EQ(time_in("2024-10-27 02:30:00 CET", {}), "2024-10-27T02:30:00+01:00");
  EXPECT_EQ(time_in("2024-10-27 02:30:00 PST", {}), "none");
}

TEST(Time, TheFirstValuesSettleTheOrderOfADate) {
  use_zone("UTC");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"1/2/17", "1/21/17"}, "2017-01-02"},    {{"01/02/17", "21/01/17"}, "2017-02-01"},
      {{"01.02.17", "02.02.17"}, "2017-02-01"}, {{"31.01.23"}, "2023-01-31"},
      {{"98/06/09", "99/01/02"}, "1998-06-09"}, {{"10.11 10:00:00", "10.30 10:00:00"}, "2023-10-11"},
      {{"17/06/09", "17/06/10"}, "none"},       {{"17/01/01", "18/01/01"}, "none"},
      {{"01/02/17", "03/04/17"}, "none"},       {{"01/02/2017", "13/01/2017", "01/13/2017"}, "none"}};
  for (const auto& [values, first] : cases) {
    TimeStyle style{.reference = kEleven};
    style.learn(values);
    EXPECT_EQ(time_in(values[0], style).substr(0, 10), first) << values[0];
  }
}

TEST(Time, ALeadingTimeEndsBeforeTheNextWord) {
  use_zone(kBerlin);
  // The bar marks the end of the time.
  for (std::string line : {"2015-10-18 18:01:47,978| INFO [main]",
                           "2024-01-31T23:00:00.5Z| x",
                           "2024-01-31T23:00:00+01:00|[main]",
                           "2025-08-13 01:45:01.123 PDT| [12345]",
                           "2025-08-13 01:45:01.123 +03| [1]",
                           "2024-01-31 23:00:00 UTC|:x",
                           "2024-01-31 23:00:00 +0100 CET| up",
                           "2024-01-31 23:00:00 +0100| INFO",
                           "2024-01-31 23:00:00| - INFO",
                           "2024-01-31 23:00:00| -5 left",
                           "2024-01-31 23:00:00| Z",
                           "2024-01-31 11:00:00| AMQP down",
                           "2024-01-31 23:00:00|,5,x",
                           "2024-01-31 23:00:00|. Up",
                           "2024-01-31 23:00|: up",
                           "2024-01-31  9:00:00| 0 [Note]",
                           "2017-05-16 00:00:00.008| 2024 INFO",
                           "2009/11/10 23:00:00| [error]",
                           "Sun Dec 04 04:47:44.123456 2005|] [x]",
                           "Jan  1 00:20:00| CET-web1 sshd",
                           "Jan  1 10:20:00| pm sshd",
                           "Jan  1 2024 00:20:00.123 UTC|: %SYS",
                           "0102 15:04:05.000000| 1952 a.cc:1]",
                           "03-17 16:13:38.811|  2002  2395 D",
                           "17/06/09 20:10:40| INFO",
                           "10-Oct-2024 13:55:36.123| INFO",
                           "10 Oct 2024 13:55:36.123| * Ready",
                           "10 Oct 13:55:36.123| * Ready",
                           "Oct 10, 2024 1:55:36 PM| org.a.B",
                           "10.30 16:49:06|] chrome.exe",
                           "20240131T230000Z| up",
                           "|2024-01-31 up",
                           "|2024-01-31 12 apples",
                           "|2024-01-31 1200 apples",
                           "|May 5 people",
                           "|10.0.0.1 10:00:00",
                           "|1706742000 up",
                           "|2024-01-31 23:00:00abc",
                           "|"}) {
    const size_t size = line.find('|');
    line.erase(size, 1);
    EXPECT_EQ(leading_time_size(line, {}), size) << line;
    EXPECT_EQ(parse_spelt_time(line.substr(0, size)).has_value(), size != 0) << line;
  }
}

TEST(Time, AFormatIsTheOnlySpelling) {
  use_zone(kBerlin);
  const auto style = [](std::string_view format) {
    return TimeStyle{.reference = kEleven, .format = TimeFormat::compile(format)};
  };
  EXPECT_EQ(time_in("081109 203615", style("%y%m%d %H%M%S")), "2008-11-09T20:36:15+01:00");
  EXPECT_EQ(time_in("[10.30  4:49:06.5 pm]", style("%m.%d %I:%M:%S %p")), "2023-10-30T16:49:06+01:00");
  EXPECT_EQ(time_in("2024-032 10:00:00,5Z", style("%Y-%j %T,%f%z")), "2024-02-01T11:00:00+01:00");
  EXPECT_EQ(time_in("02/2024", style("%m/%Y")), "2024-02-01T00:00:00+01:00");
  EXPECT_EQ(time_in("86400", style("%s")), "1970-01-02T01:00:00+01:00");
  EXPECT_EQ(time_in("1706742000", style("%F")), "none");
  EXPECT_EQ(time_in("2024-02-30", style("%F")), "none");
  EXPECT_EQ(leading_time_size("081109 203615 148 INFO", style("%y%m%d %H%M%S")), 13);
  EXPECT_EQ(leading_time_size("0811092 up", style("%y%m%d")), 0);
  for (const char* format : {"yyyy-MM-dd", "%Q", "%", "%T", "%Y-%M-%d", "%F %H:%m:%S", "%F %I:%M"}) {
    EXPECT_THROW(style(format), Error) << format;
  }
}

TEST(Time, ABoundMayNameADayOrAClock) {
  use_zone(kBerlin);
  const Instant now = parse_time_bound("2024-03-31 00:30", {});
  for (const auto& [text, expected] :
       std::vector<std::pair<std::string, std::string>>{{"now", "2024-03-31T00:30:00+01:00"},
                                                        {"today", "2024-03-31T00:00:00+01:00"},
                                                        {"Yesterday", "2024-03-30T00:00:00+01:00"},
                                                        {"tomorrow", "2024-04-01T00:00:00+02:00"},
                                                        {"12:00", "2024-03-31T12:00:00+02:00"},
                                                        {"yesterday 9:05:30 pm", "2024-03-30T21:05:30+01:00"},
                                                        {"12:00Z", "2024-03-31T14:00:00+02:00"},
                                                        {"Dec 24 18:00", "2023-12-24T18:00:00+01:00"},
                                                        {"1mo", "2024-02-29T00:30:00+01:00"},
                                                        {"1y", "2023-03-31T00:30:00+02:00"}}) {
    EXPECT_EQ(format_time(parse_time_bound(text, now).seconds), expected) << text;
  }
}

TEST(Time, ABoundMayBeASpanBackFromNow) {
  EXPECT_EQ(parse_time_bound("2h", {10'000, 5}), (Instant{2800, 5}));
  for (const char* text : {"", "30", "2024", "01/02/2024", "25:00", "today 12", "monday"}) {
    EXPECT_THROW(parse_time_bound(text, {}), Error) << text;
  }
}

}  // namespace
}  // namespace tallyho::testing
