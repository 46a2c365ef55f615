#include "values/time.hpp"

#include <chrono>
#include <cstdlib>

#include "base/bytes.hpp"
#include "values/number.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

constexpr size_t kClockSize = 8;
constexpr uint64_t kNanosecondsInSecond = 1'000'000'000;

// Each unit has a function of its own, so that it divides by a constant.
template <uint64_t kInSecond>
Instant instant_in_unit(uint64_t count, uint64_t billionths) {
  const uint64_t part = count % kInSecond * (kNanosecondsInSecond / kInSecond) + billionths / kInSecond;
  return {static_cast<int64_t>(count / kInSecond), static_cast<uint32_t>(part)};
}

Instant unix_instant(uint64_t count, uint64_t billionths) {
  if (count < kPowersOfTen[11]) return instant_in_unit<1>(count, billionths);
  if (count < kPowersOfTen[14]) return instant_in_unit<1'000>(count, billionths);
  if (count < kPowersOfTen[17]) return instant_in_unit<1'000'000>(count, billionths);
  return instant_in_unit<kNanosecondsInSecond>(count, billionths);
}

std::optional<Instant> read_unix_time(std::string_view text) {
  // Go writes 1.7040672e+09, and a spreadsheet 1704067200,5 or 1,704,067,200.
  const Number number = read_spelt_number(text, '.');
  if (number.status != Number::Status::number || number.value < 0 || number.value >= kDecimalLimit / 10) {
    return std::nullopt;
  }
  return unix_instant(static_cast<uint64_t>(number.value / kDecimalOne),
                      static_cast<uint64_t>(number.value % kDecimalOne) / kNanosecondsInSecond);
}

}  // namespace

Instant Instant::now() {
  const std::chrono::nanoseconds time = std::chrono::system_clock::now().time_since_epoch();
  return instant_in_unit<kNanosecondsInSecond>(static_cast<uint64_t>(time.count()), 0);
}

TimeReader::ShortText::ShortText(const char* padded, size_t size) {
  const __uint128_t bytes = load<__uint128_t>(padded) & ((__uint128_t{1} << 8 * size) - 1);
  low = static_cast<uint64_t>(bytes);
  high = static_cast<uint64_t>(bytes >> 64) | uint64_t{size} << 56;
}

size_t TimeReader::slot_of(const ShortText& date) {
  return (date.low * 0x9E37'79B9'7F4A'7C15 + date.high * 0xC2B2'AE3D'27D4'EB4F) >> (64 - kDateBits);
}

inline std::optional<int64_t> TimeReader::time_of(int64_t clock, const WrittenZone& zone) {
  if (zone.name) return local_.time_of(clock, zone.name);
  return zone.offset || style_.utc ? clock - zone.offset.value_or(0) : local_.time_of(clock);
}

// The latest that a time without a year may show. The day's grace is for clocks in other zones.
int64_t TimeReader::latest_clock() {
  const int64_t latest = (style_.reference ? *style_.reference : Instant::now().seconds) + kSecondsInDay;
  return latest + (style_.utc ? 0 : local_.offset(latest));
}

inline std::optional<Instant> TimeReader::settle(std::string_view padded, int32_t day,
                                                 const SpeltTime& time) {
  const std::optional<int64_t> seconds = time_of(day * kSecondsInDay + time.second, time.zone);
  if (!seconds) return std::nullopt;
  // Where times are far apart, the next would not be in the same hour.
  constexpr int64_t kNear = 600;
  if (std::abs(std::exchange(previous_, *seconds) - *seconds) < kNear) remember_hour(padded, day, time);
  return Instant{*seconds, time.nanoseconds};
}

std::optional<Instant> TimeReader::read_changed(std::string_view padded) {
  if (non_digits(digit_values(load<uint64_t>(padded.data()))) == 0) return read_digits(padded);
  if (padded.size() < date_size_ + kClockSize) return read_afresh(padded);
  const ShortText date(padded.data(), date_size_);
  const size_t slot = slot_of(date);
  SpeltTime time{.second = read_clock(load<uint64_t>(padded.data() + date_size_)),
                 .zone = zone_,
                 .minutes_at = date_size_ + 3};
  if (date_texts_[slot] != date || time.second < 0) return read_afresh(padded);

  Scanner text(padded.substr(date_size_ + kClockSize));
  if (text.skip(".") || text.skip(",")) {
    const size_t size = text.rest().size();
    time.nanoseconds = text.billionths();
    time.fraction_size = size - text.rest().size();
  }
  const std::string_view zone = text.rest();
  if (zone.size() > ShortText::kLongest || ShortText(zone.data(), zone.size()) != zone_text_) {
    return read_afresh(padded);
  }
  return settle(padded, days_[slot], time);
}

std::optional<Instant> TimeReader::read_afresh(std::string_view padded) {
  const std::optional<SpeltTime> time = spelt_time(padded, style_);
  if (!time) {
    return style_.format || style_.numbers == TimeNumbers::dates ? std::nullopt : read_unix_time(padded);
  }
  const std::optional<WrittenDate> date = time->date.in_order(style_.order);
  if (!date) return std::nullopt;
  const int64_t latest = date->year == WrittenDate::kNoYear ? latest_clock() : 0;
  const auto day_with = [&](int64_t second) {
    return date->days(static_cast<int32_t>((latest - second) / kSecondsInDay));
  };
  const int32_t day = day_with(0);
  // On one date the year depends on the clock, so nothing can be remembered.
  if (day != day_with(kSecondsInDay)) {
    return time_of(day_with(time->second) * kSecondsInDay + time->second, time->zone)
        .transform([&](int64_t seconds) { return Instant{seconds, time->nanoseconds}; });
  }
  remember_parts(padded, day, *time);
  return settle(padded, day, *time);
}

void TimeReader::remember_parts(std::string_view padded, int32_t day, const SpeltTime& time) {
  if (time.date_size == 0 || std::max(time.date_size, time.zone_size) > ShortText::kLongest) return;
  date_size_ = time.date_size;
  const ShortText date(padded.data(), date_size_);
  date_texts_[slot_of(date)] = date;
  days_[slot_of(date)] = day;
  zone_text_ = ShortText(padded.data() + padded.size() - time.zone_size, time.zone_size);
  zone_ = time.zone;
}

void TimeReader::remember_hour(std::string_view padded, int32_t day, const SpeltTime& time) {
  const bool fits = time.minutes_at != 0 && time.fraction_size <= 9 && padded.size() <= sizeof(Hour::Words);
  if (!fits || time.second == kSecondsInDay) return;
  const int64_t clock = day * kSecondsInDay + time.second - time.second % 3600;
  const std::optional<int64_t> start = time_of(clock, time.zone);
  // Some zones change their clocks within an hour.
  if (!start || time_of(clock + 3599, time.zone) != *start + 3599) return;
  std::array<char, sizeof(Hour::Words)> mask{};
  std::fill_n(mask.begin(), padded.size(), '\xFF');
  std::fill_n(&mask[time.minutes_at], 5, 0);
  if (time.fraction_size != 0) std::fill_n(&mask[time.minutes_at + 6], time.fraction_size, 0);
  hour_ = {
      .size = padded.size(),
      .text = load<Hour::Words>(padded.data()),
      .mask = load<Hour::Words>(mask.data()),
      .minutes_at = time.minutes_at,
      .fraction_mask = time.fraction_size >= 8 ? UINT64_MAX : (uint64_t{1} << 8 * time.fraction_size) - 1,
      .ninth_mask = static_cast<uint8_t>(time.fraction_size == 9 ? 0xFF : 0),
      .start = *start};
}

// Unix times now have 10, 13, 16 or 19 digits.
std::optional<Instant> TimeReader::read_digits(std::string_view padded) {
  if (padded.size() < 10 || style_.format || style_.numbers == TimeNumbers::dates) return read_afresh(padded);
  Scanner text(padded.substr(8));
  const std::string_view more = text.digits(11);
  uint64_t count = eight_digits(digit_values(load<uint64_t>(padded.data())));
  for (const char digit : more) count = count * 10 + static_cast<uint64_t>(digit - '0');
  const uint32_t billionths = text.skip(".") ? text.billionths() : 0;
  if (!text.done() || more.size() % 3 != 2) return read_afresh(padded);
  return unix_instant(count, billionths);
}

}  // namespace tallyho
