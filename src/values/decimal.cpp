#include "values/decimal.hpp"

#include <bit>
#include <charconv>

#include "base/bytes.hpp"
#include "values/digits.hpp"

namespace tallyho {
namespace {

constexpr uint64_t kFractionUnit = kPowersOfTen[18];
constexpr uint64_t kFirstPairUnit = kPowersOfTen[16];
constexpr unsigned kOrderedZero = 0x80;

struct Magnitude {
  __uint128_t whole;
  uint64_t fraction;
};

Magnitude magnitude_of(Decimal number) {
  const auto bits = static_cast<__uint128_t>(number);
  const __uint128_t size = number < 0 ? -bits : bits;
  const __uint128_t whole = size / kFractionUnit;
  return {whole, static_cast<uint64_t>(size - whole * kFractionUnit)};
}

// Writes a number below 10^18 as 18 digits.
char* write_all_places(char* to, uint64_t number) {
  for (size_t place = 18; place-- > 0; number /= 10) to[place] = static_cast<char>('0' + number % 10);
  return to + 18;
}

char* write_whole(char* to, __uint128_t whole) {
  if (whole < kFractionUnit) return std::to_chars(to, to + 18, static_cast<uint64_t>(whole)).ptr;
  to = std::to_chars(to, to + 3, static_cast<uint64_t>(whole / kFractionUnit)).ptr;
  return write_all_places(to, static_cast<uint64_t>(whole % kFractionUnit));
}

}  // namespace

char* write_decimal(char* to, Decimal number) {
  const auto [whole, fraction] = magnitude_of(number);
  if (number < 0) *to++ = '-';
  to = write_whole(to, whole);
  if (fraction == 0) return to;
  *to++ = '.';
  to = write_all_places(to, fraction);
  while (to[-1] == '0') --to;
  return to;
}

char* write_ordered(char* to, Decimal number) {
  auto [whole, fraction] = magnitude_of(number);
  const uint64_t invert = number < 0 ? ~uint64_t{0} : 0;
  const auto put = [&](uint64_t byte) { *to++ = static_cast<char>(byte ^ invert); };

  const auto low = static_cast<uint64_t>(whole);
  const auto size = static_cast<unsigned>(std::bit_width(low) + 7) / 8;
  if (whole == low) {
    put(kOrderedZero + size);
    store(to, __builtin_bswap64(low << (64 - 8 * size) % 64) ^ invert);
    to += size;
  } else {
    put(kOrderedZero + 9);
    put(static_cast<uint64_t>(whole >> 64));
    store(to, __builtin_bswap64(low) ^ invert);
    to += 8;
  }

  if (fraction == 0) put(0);
  while (fraction != 0) {
    const uint64_t pair = fraction / kFirstPairUnit;
    fraction = fraction % kFirstPairUnit * 100;
    put(2 * pair + (fraction == 0 ? 1 : 2));
  }
  return to;
}

size_t ordered_size(std::string_view bytes) {
  const unsigned invert = static_cast<uint8_t>(bytes[0]) < kOrderedZero ? 0xFF : 0;
  const auto byte = [&](size_t at) { return static_cast<uint8_t>(bytes[at]) ^ invert; };
  size_t last = 1 + byte(0) % 16;
  while (byte(last) != 0 && byte(last) % 2 == 0) ++last;
  return last + 1;
}

// Bytes from a saved file may be anything, so this never reads past them and never overflows.
Decimal read_ordered(std::string_view bytes) {
  const bool negative = !bytes.empty() && static_cast<uint8_t>(bytes[0]) < kOrderedZero;
  const unsigned invert = negative ? 0xFF : 0;
  size_t at = 0;
  const auto next = [&] { return at < bytes.size() ? static_cast<uint8_t>(bytes[at++]) ^ invert : 0; };

  __uint128_t whole = 0;
  for (unsigned size = next() % 16; size > 0; --size) whole = whole << 8 | next();
  uint64_t fraction = 0;
  for (uint64_t unit = kFirstPairUnit; unit != 0; unit /= 100) {
    const unsigned byte = next();
    if (byte != 0) fraction += (byte - 1) / 2 * unit;
    if (byte == 0 || byte % 2 == 1) break;
  }
  const __uint128_t size = whole * kFractionUnit + fraction;
  return static_cast<Decimal>(negative ? -size : size);
}

}  // namespace tallyho
