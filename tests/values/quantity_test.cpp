#include "values/quantity.hpp"

#include <gtest/gtest.h>

#include <random>

#include "base/fail.hpp"
#include "support/text.hpp"
#include "values/known_units.hpp"

namespace tallyho::testing {
namespace {

using Readings = std::vector<std::array<std::string_view, 2>>;

std::string quantity_text(std::string_view text, char decimal_mark) {
  constexpr std::array kNames = {"", "missing", "text", "ambiguous", "large"};
  const auto [number, kind, unit] = read_quantity(text, decimal_mark);
  if (number.status != Number::Status::number) return kNames[static_cast<size_t>(number.status)];
  std::array<char, kLongestDecimal> digits;
  return concat(std::string_view(digits.data(), write_decimal(digits.data(), number.value)), kind);
}

void expect_readings(const Readings& readings, char decimal_mark = 0) {
  for (const auto& [text, expected] : readings) {
    EXPECT_EQ(quantity_text(text, decimal_mark), expected) << text;
  }
}

// clang-format off
TEST(Quantity, DurationsAreSeconds) {
  expect_readings({
      {"900\u00B5s", "0.0009s"}, {"900\u03BCs", "0.0009s"}, {"900us", "0.0009s"}, {"12ns", "0.000000012s"},
      {"830.5 ms", "0.8305s"}, {"2 sec", "2s"}, {"5min", "300s"}, {"-1.5h", "-5400s"}, {"1.5e-05s", "0.000015s"},
      {"1m30s", "90s"}, {"-1h2m3.5s", "-3723.5s"}, {"1d 2h", "93600s"}, {"1 hour, 2 minutes", "3720s"},
      {"1s500ms", "1.5s"}, {"PT1M30S", "90s"}, {"PT-1M-0.5S", "-60.5s"}, {"-P1DT1H", "-90000s"},
      {"0:01:30.500000", "90.5s"}, {"2 days, 0:00:01", "172801s"}, {"0.0000000015ns", "0.000000000000000002s"},
      {"0.0000000025ns", "0.000000000000000002s"}, {"99999999999999999999h", "large"},
      {"99999999999999999999s1000ms", "large"}});
}

TEST(Quantity, SizesAreBytes) {
  expect_readings({
      {"2MB", "2000000B"}, {"1.5 KiB", "1536B"}, {"10B", "10B"}, {"5kB", "5000B"}, {"128Mi", "134217728B"},
      {"3 bytes", "3B"}, {"1.1KiB", "1126.4B"}, {"1,024.5 GB", "1024500000000B"}});
}

TEST(Quantity, MoneyAndPercentages) {
  expect_readings({
      {"$1,200.00", "1200$"}, {"$1,200", "1200$"}, {"-$5", "-5$"}, {"$-5", "-5$"}, {"€7", "7€"}, {"7 EUR", "7€"},
      {"1.200,50 €", "1200.5€"}, {"1\u202F200,5\u00A0€", "1200.5€"}, {"£.5", "0.5£"}, {"¥300", "300¥"},
      {"USD 5", "5USD"}, {"($100.25)", "-100.25$"}, {"$ (100.25)", "-100.25$"}, {"(100.25)", "-100.25"},
      {" $ - ", "missing"}, {"6.5%", "6.5%"}, {"-6,5 %", "-6.5%"}});
  expect_readings({{"1,200 €", "1.2€"}, {"1.200,5 ms", "1.2005s"}}, ',');
}

TEST(Quantity, NothingIsGuessed) {
  expect_readings({
      {"5m", "300s?"}, {"00:01:30", "90s?"}, {"10K", "ambiguous"}, {"5M", "ambiguous"}, {"1,234ms", "ambiguous"},
      {"1.200 €", "ambiguous"}, {"1,200 €", "ambiguous"}});
  for (const std::string_view text : {
      "5Mb", "ms", "$", "()", "(5ms)", "(-5)", "--5s", "-$-5", "$5€", "ms5", "1s1s", "1s1m", "1h30", "1s ,", "P1M",
      "P1Y", "PT", "P", "1, 2ms", "01:30", "0:60:00", "0:00:01.5s", "-1 day, 23:59:59", "200 OK", "5MB3kB", ".s"}) {
    EXPECT_EQ(quantity_text(text, 0), "text") << text;
  }
}
// clang-format on

TEST(Quantity, TheDecimalMarkShowsThroughAUnit) {
  EXPECT_EQ(evident_decimal_mark("1.200,50 €"), ',');
  EXPECT_EQ(evident_decimal_mark("32.6ms"), '.');
  EXPECT_EQ(evident_decimal_mark("v1.5"), 0);
}

TEST(KnownUnits, ChangeNothing) {
  constexpr std::array kSuffixes{"ms", " ms", "µs", "ns", "s", "KiB", " PB", "%", " €", ".s", "m1s", "", "K"};
  constexpr std::array kPrefixes{"$", "-$", "$-", "€ ", "s"};
  std::mt19937_64 random(1);
  size_t shortcuts = 0;
  for (const char decimal_mark : {'.', ',', '\0'}) {
    for (int field = 0; field < 100; ++field) {
      KnownUnits units;
      for (int row = 0; row < 100; ++row) {
        std::string text = concat(random() >> random() % 64);
        if (random() % 2 == 0) text.insert(random() % (text.size() + 1), 1, "..,-"[random() % 4]);
        text = random() % 4 == 0 ? kPrefixes[random() % kPrefixes.size()] + text
                                 : text + kSuffixes[random() % kSuffixes.size()];
        const Quantity quantity = read_quantity(text, decimal_mark);
        if (quantity.unit != nullptr) units.learn(text, *quantity.unit);
        const Decimal value = units.read(Padded(text).view(), decimal_mark);
        ASSERT_TRUE(value == kNoDecimal || value == quantity.number.value) << text;
        shortcuts += value != kNoDecimal ? 1 : 0;
      }
    }
  }
  EXPECT_GT(shortcuts, 5000U);
}

}  // namespace
}  // namespace tallyho::testing
