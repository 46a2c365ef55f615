// Reads times: those of time_spelling.hpp and digit_dates.hpp, and Unix time. The size of a Unix time tells
// its unit: seconds below 10^11, then milliseconds, microseconds from 10^14 and nanoseconds from 10^17.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/bytes.hpp"
#include "values/digits.hpp"
#include "values/local_zone.hpp"
#include "values/time_style.hpp"

namespace tallyho {

struct Instant {
  int64_t seconds = 0;  // Since the epoch, rounded down.
  uint32_t nanoseconds = 0;

  static Instant now();
  auto operator<=>(const Instant&) const = default;  // NOLINT(modernize-use-nullptr): misfires on <=>.
};

// One thread's reader. In a log, a time mostly differs from the one before only from its minutes on, and then
// no more is converted. Failing that, the reader remembers dates and a zone as they were spelt.
class TimeReader {
 public:
  explicit TimeReader(TimeStyle style = {}) : style_(std::move(style)) {}

  const TimeStyle& style() const { return style_; }

  std::optional<Instant> read(std::string_view padded) {
    if (padded.size() != hour_.size || !hour_.matches(padded.data())) return read_changed(padded);
    const char* const minutes = padded.data() + hour_.minutes_at;
    const int32_t second = read_clock(load<uint64_t>(minutes) << 24 | load<uint32_t>("00:"));
    const uint64_t fraction = digit_values(load<uint64_t>(minutes + 6)) & hour_.fraction_mask;
    const uint32_t ninth = (static_cast<uint8_t>(minutes[14]) ^ '0') & hour_.ninth_mask;
    if (second < 0 || non_digits(fraction) != 0 || ninth > 9) return read_changed(padded);
    return Instant{hour_.start + second, static_cast<uint32_t>(eight_digits(fraction)) * 10 + ninth};
  }

 private:
  // Up to 15 bytes of text and their number. The default equals no text.
  struct ShortText {
    static constexpr size_t kLongest = 15;

    ShortText() = default;
    ShortText(const char* padded, size_t size);
    bool operator==(const ShortText&) const = default;

    uint64_t low = 1;
    uint64_t high = 0;
  };

  // The text of a recent time, which stands for all of its hour.
  struct Hour {
    using Words = std::array<uint64_t, 5>;

    bool matches(const char* padded) const {
      uint64_t differences = 0;
#pragma GCC unroll 5
      for (size_t i = 0; i < text.size(); ++i) {
        differences |= (load<uint64_t>(padded + 8 * i) ^ text[i]) & mask[i];
      }
      return differences == 0;
    }

    size_t size = SIZE_MAX;
    Words text{};
    Words mask{};  // Of all but MM:SS and the digits of the fraction.
    size_t minutes_at = 0;
    uint64_t fraction_mask = 0;  // Of its first eight digits.
    uint8_t ninth_mask = 0;
    int64_t start = 0;
  };

  static constexpr int kDateBits = 7;

  // The second of the day that HH:MM:SS stands for, or -1.
  static int32_t read_clock(uint64_t text) {
    const uint64_t values = text ^ load<uint64_t>("00:00:00");
    const uint64_t pairs = values * 10 + (values >> 8);
    const auto hour = static_cast<uint8_t>(pairs);
    const auto minute = static_cast<uint8_t>(pairs >> 24);
    const auto second = static_cast<uint8_t>(pairs >> 48);
    const bool well_formed = (non_digits(values) | (values & 0x0000'FF00'00FF'0000)) == 0;
    return well_formed && hour < 24 && minute < 60 && second < 60 ? (hour * 60 + minute) * 60 + second : -1;
  }

  static size_t slot_of(const ShortText& date);

  std::optional<Instant> read_changed(std::string_view padded);
  std::optional<Instant> read_digits(std::string_view padded);
  std::optional<Instant> read_afresh(std::string_view padded);
  std::optional<Instant> settle(std::string_view padded, int32_t day, const SpeltTime& time);
  void remember_parts(std::string_view padded, int32_t day, const SpeltTime& time);
  void remember_hour(std::string_view padded, int32_t day, const SpeltTime& time);
  std::optional<int64_t> time_of(int64_t clock, const WrittenZone& zone);
  int64_t latest_clock();

  TimeStyle style_;
  Hour hour_;
  int64_t previous_ = 0;  // The latest time that was not in `hour_`.
  size_t date_size_ = 0;  // Of the latest time that had a date, a clock and a zone apart.
  ShortText zone_text_;
  WrittenZone zone_;
  std::array<ShortText, 1 << kDateBits> date_texts_;
  std::array<int32_t, 1 << kDateBits> days_{};
  LocalZone local_;
};

}  // namespace tallyho
