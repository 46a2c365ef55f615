#include "arrow/scalars.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <utility>

#include "values/digits.hpp"

namespace tallyho::arrow {
namespace {

constexpr size_t kLongestUnscaled = 96;  // A decimal of 256 bits has 77 digits.
constexpr int64_t kSecondsADay = 86'400;

char* put(char* to, std::string_view text) { return std::ranges::copy(text, to).out; }
char* put_number(char* to, auto... number) { return std::to_chars(to, to + kLongestUnscaled, number...).ptr; }

char* put_digits(char* to, uint64_t number, int64_t count) {
  for (int64_t i = count; i-- > 0; number /= 10) to[i] = static_cast<char>('0' + number % 10);
  return to + count;
}

char* write_boolean(char* to, const Array& array, int64_t slot) {
  return put(to, array.bit(1, slot) ? "true" : "false");
}

// The fewest digits that tell it from its neighbours. Left to itself, to_chars() would write 1e+05.
char* put_float(char* to, auto number) {
  if (std::isnan(number)) return put(to, "NaN");
  if (number == 0) return put(to, "0");
  const bool is_moderate = std::abs(number) >= 1e-7 && std::abs(number) < 1e21;
  return put_number(to, number, is_moderate ? std::chars_format::fixed : std::chars_format::scientific);
}

char* write_float(char* to, const Array& array, int64_t slot) {
  if (array.type->width == 8) return put_float(to, array.get<double>(slot));
  return put_float(to, array.type->width == 4 ? array.get<float>(slot) : float{array.get<_Float16>(slot)});
}

char* write_decimal_of_any_width(char* to, const Array& array, int64_t slot) {
  const auto [width, scale] = std::pair(array.type->width, array.type->scale);
  const char* const bytes = array.buffer(1) + slot * width;
  const bool negative = (bytes[width - 1] & 0x80) != 0;
  std::array<uint32_t, 8> storage{};
  std::span words(storage.data(), static_cast<size_t>(width) / sizeof(uint32_t));
  std::memcpy(words.data(), bytes, words.size_bytes());
  if (negative) {
    *to++ = '-';
    bool carry = true;
    for (uint32_t& word : words) carry &= (word = ~word + (carry ? 1 : 0)) == 0;
  }

  // From the last digit to the first.
  char* end = std::fill_n(to, std::max<int64_t>(-scale, 0), '0');
  for (int64_t place = 0; !words.empty() || place <= scale; ++place) {
    if (place == scale && place != 0) *end++ = '.';
    uint64_t rest = 0;
    for (size_t i = words.size(); i-- > 0; rest %= 10) {
      rest = rest << 32 | words[i];
      words[i] = static_cast<uint32_t>(rest / 10);
    }
    *end++ = static_cast<char>('0' + rest);
    while (!words.empty() && words.back() == 0) words = words.first(words.size() - 1);
  }
  std::reverse(to, end);
  return end;
}

// The quotient, rounded down, and what is left.
std::pair<int64_t, uint64_t> divide(int64_t number, int64_t divisor) {
  const int64_t rest = number % divisor;
  return rest < 0 ? std::pair(number / divisor - 1, rest + divisor) : std::pair(number / divisor, rest);
}

int64_t ticks_a_second(const Type& type) { return static_cast<int64_t>(kPowersOfTen[type.scale]); }

char* put_fraction(char* to, uint64_t ticks, int64_t scale) {
  if (ticks == 0) return to;
  char* end = put_digits(put(to, "."), ticks, scale);
  while (end[-1] == '0') --end;
  return end;
}

char* put_date(char* to, int64_t day) {
  using namespace std::chrono;  // NOLINT(google-build-using-namespace): its calendar is many small names.
  constexpr int64_t kFirst = sys_days(year(1) / 1 / 1).time_since_epoch().count();
  constexpr int64_t kLast = sys_days(year(9999) / 12 / 31).time_since_epoch().count();
  if (day < kFirst || day > kLast) return put_number(put(to, "day "), day);  // Such as DuckDB's infinity.
  const year_month_day date{sys_days(days(day))};
  to = put(put_digits(to, static_cast<uint64_t>(int{date.year()}), 4), "-");
  return put_digits(put(put_digits(to, unsigned{date.month()}, 2), "-"), unsigned{date.day()}, 2);
}

char* put_clock(char* to, uint64_t second, uint64_t ticks, int64_t scale) {
  to = put(put_digits(put(put_digits(to, second / 3600, 2), ":"), second / 60 % 60, 2), ":");
  return put_fraction(put_digits(to, second % 60, 2), ticks, scale);
}

char* write_date(char* to, const Array& array, int64_t slot) {
  const int64_t ticks_a_day = array.type->width == 4 ? 1 : kSecondsADay * ticks_a_second(*array.type);
  return put_date(to, divide(array.integer(slot), ticks_a_day).first);
}

char* write_time(char* to, const Array& array, int64_t slot) {
  const auto [second, ticks] = divide(array.integer(slot), ticks_a_second(*array.type));
  return put_clock(to, static_cast<uint64_t>(second), ticks, array.type->scale);
}

char* write_timestamp(char* to, const Array& array, int64_t slot) {
  const auto [seconds, ticks] = divide(array.integer(slot), ticks_a_second(*array.type));
  const auto [day, second] = divide(seconds, kSecondsADay);
  to = put_clock(put(put_date(to, day), "T"), second, ticks, array.type->scale);
  return put(to, array.type->zoned ? "Z" : "");
}

char* put_seconds(char* to, __int128_t ticks, const Type& type) {
  if (ticks < 0) to = put(to, "-");
  const __int128_t size = ticks < 0 ? -ticks : ticks;
  to = put_number(to, static_cast<uint64_t>(size / ticks_a_second(type)));
  return put(put_fraction(to, static_cast<uint64_t>(size % ticks_a_second(type)), type.scale), "s");
}

char* write_duration(char* to, const Array& array, int64_t slot) {
  return put_seconds(to, array.integer(slot), *array.type);
}

// A month has no fixed length, so with months it is no duration.
char* write_interval(char* to, const Array& array, int64_t slot) {
  struct Interval {
    int32_t months;
    int32_t days;
    int64_t ticks;
  };
  const auto [months, days, ticks] = array.get<Interval>(slot);
  if (months != 0) to = put(put_number(to, months), " months ");
  return put_seconds(to, __int128_t{days} * kSecondsADay * ticks_a_second(*array.type) + ticks, *array.type);
}

}  // namespace

ScalarWriter scalar_writer(const Type& type) {
  switch (type.kind) {
    case Type::Kind::boolean: return write_boolean;
    case Type::Kind::floating: return write_float;
    case Type::Kind::decimal: return write_decimal_of_any_width;
    case Type::Kind::date: return write_date;
    case Type::Kind::time: return write_time;
    case Type::Kind::timestamp: return write_timestamp;
    case Type::Kind::duration: return write_duration;
    case Type::Kind::interval: return write_interval;
    default: return nullptr;
  }
}

size_t longest_scalar(const Type& type) {
  return kLongestUnscaled + static_cast<size_t>(std::abs(type.scale));
}

}  // namespace tallyho::arrow
