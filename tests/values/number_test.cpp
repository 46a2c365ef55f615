#include "values/number.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "support/text.hpp"

namespace tallyho::testing {
namespace {

std::string decimal_text(Decimal number) {
  std::array<char, kLongestDecimal> text;
  return {text.data(), write_decimal(text.data(), number)};
}

std::string ordered_bytes(Decimal number) {
  std::array<char, kLongestOrdered> bytes;
  return {bytes.data(), write_ordered(bytes.data(), number)};
}

std::string outcome(Number number) {
  constexpr std::array kNames = {"", "missing", "text", "ambiguous", "large"};
  return number.value != kNoDecimal ? decimal_text(number.value) : kNames[static_cast<size_t>(number.status)];
}

std::string reading_of(std::string_view text, char decimal_mark = 0) {
  return outcome(read_number(Padded(text).view(), decimal_mark));
}

TEST(Number, ReadsEverySpelling) {
  const std::vector<std::array<std::string, 2>> cases = {
      {"0", "0"},
      {"-0.0", "0"},
      {"+007", "7"},
      {".5", "0.5"},
      {"5.", "5"},
      {"12345678", "12345678"},
      {"-1e-2", "-0.01"},
      {"1.5E+3", "1500"},
      {"0e99999999999999999999", "0"},
      {"1e-99999999999999999999", "0"},
      {"0.0000000000000000005", "0"},
      {"0.0000000000000000015", "0.000000000000000002"},
      {"0.00000000000000000050001", "0.000000000000000001"},
      {"5e-20", "0"},
      {"6e-19", "0.000000000000000001"},
      {"99999999999999999999.999999999999999999", "99999999999999999999.999999999999999999"},
      {"99999999999999999999.9999999999999999995", "large"},
      {"-1e20", "large"},
      {"1e400", "large"},
      {"", "missing"},
      {"-", "missing"},
      {" - ", "missing"},
      {"-, - : -", "missing"},
      {"0.001, 0.002 : -", "0.003"},
      {"-, 5", "5"},
      {"1, 234", "235"},
      {"1, ", "text"},
      {"1, x", "text"},
      {"99999999999999999999, 99999999999999999999", "large"},
      {" 1,234.50 ", "1234.5"},
      {"1.234,50", "1234.5"},
      {"1,234,567", "1234567"},
      {"1'234.5", "1234.5"},
      {"1\u00A0234,5", "1234.5"},
      {"\u22123", "-3"},
      {"0,123", "0.123"},
      {"1,5E+03", "1500"},
      {"10.200.100.123", "ambiguous"},
      {"1,23,456", "text"},
      {"1,234 567", "text"},
      {"12,", "text"},
      {".", "text"},
      {"1.2.3", "text"},
      {"12kb", "text"},
      {"1e", "text"},
      {"NaN", "text"},
      {"0x10", "text"},
      {"5%", "text"},
      {"--1", "text"},
      {"12:30", "text"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(reading_of(text), expected) << text;
}

TEST(Number, TheDecimalMarkSettlesALoneMark) {
  const std::vector<std::array<std::string, 4>> cases = {
      // Where the decimal mark is a point, a comma, and not known.
      {"1,234", "1234", "1.234", "ambiguous"},
      {"1.234", "1.234", "ambiguous", "1.234"},
      {"0.234", "0.234", "0.234", "0.234"},
      {"1234,5", "1234.5", "1234.5", "1234.5"},
      {"1.234.567", "ambiguous", "1234567", "ambiguous"},
      {"1, 234", "ambiguous", "ambiguous", "235"},
      {"1.000", "1", "ambiguous", "1"},
  };
  for (const auto& [text, point, comma, unknown] : cases) {
    EXPECT_EQ(reading_of(text, '.'), point) << text;
    EXPECT_EQ(reading_of(text, ','), comma) << text;
    EXPECT_EQ(reading_of(text), unknown) << text;
  }
}

TEST(Number, TheShortcutChangesNothing) {
  std::mt19937 random(1);
  constexpr std::string_view kBytes = "0123456789019..,-/:\xB9\xFF";
  for (int round = 0; round < 20'000; ++round) {
    std::string text(random() % 10, ' ');
    for (char& byte : text) byte = kBytes[random() % kBytes.size()];
    const char decimal_mark = round % 2 == 0 ? ',' : '.';
    ASSERT_EQ(reading_of(text, decimal_mark), outcome(read_spelt_number(text, decimal_mark))) << text;
  }
}

TEST(Number, TheCommandLineIsStrict) {
  EXPECT_TRUE(parse_decimal("-99.5e1") == -995 * kDecimalOne);
  for (const char* text : {"", "-", " 1", "1,000", "1, 2", "1e20"}) EXPECT_FALSE(parse_decimal(text)) << text;
}

TEST(Decimal, TheOrderedBytesAreFixed) {
  using namespace std::string_literals;
  EXPECT_EQ(ordered_bytes(0), "\x80\x00"s);
  EXPECT_EQ(ordered_bytes(404 * kDecimalOne), "\x82\x01\x94\x00"s);
  EXPECT_EQ(ordered_bytes(kDecimalOne / 1000), "\x80\x02\x15");
  EXPECT_EQ(ordered_bytes(-3 * kDecimalOne / 2), "\x7E\xFE\x9A");
  EXPECT_EQ(ordered_bytes(kDecimalLimit - 1).size(), kLongestOrdered);
}

TEST(Decimal, BothEncodingsRoundTripAndOneKeepsOrder) {
  std::mt19937_64 random(1);
  std::vector<Decimal> numbers = {0, 1, -1, kDecimalLimit - 1, 1 - kDecimalLimit};
  while (numbers.size() < 5000) {
    Decimal number = (Decimal{random() >> 1} << 64 | random()) % kDecimalLimit >> random() % 127;
    number -= number % kPowersOfTen[random() % 20];
    numbers.push_back(random() % 2 == 0 ? number : -number);
  }
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  std::string previous(1, '\0');
  for (const Decimal number : numbers) {
    const std::string bytes = ordered_bytes(number);
    ASSERT_TRUE(parse_decimal(decimal_text(number)) == number) << decimal_text(number);
    ASSERT_TRUE(read_ordered(bytes + "more") == number) << decimal_text(number);
    ASSERT_TRUE(previous < bytes && !bytes.starts_with(previous)) << decimal_text(number);
    previous = bytes;
  }
}

}  // namespace
}  // namespace tallyho::testing
