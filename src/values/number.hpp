// Reads the text of a field as a Decimal: exact to 18 places, and rounded half to even beyond them.
//
// Besides 12, -1.5 and 1e-3 it reads what servers and spreadsheets write:
//
//   0.001, 0.002 : -    nginx's list for an upstream variable, which is the sum of its parts
//   1,234.50  1.234,50  1 234  1'234    digits in groups, and outer spaces
//   1234,5              a decimal comma
//
// One mark before exactly three digits could be of either kind, so the input's decimal mark decides:
//
//   decimal mark   1,234       1.234
//   .              1234        1.234
//   ,              1.234       ambiguous
//   not known      ambiguous   1.234
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "values/decimal.hpp"
#include "values/digits.hpp"

namespace tallyho {

struct Number {
  enum class Status : uint8_t {
    number,
    missing,  // Empty or "-".
    not_a_number,
    ambiguous,  // Its mark may be a decimal point or may group thousands.
    too_large,  // 10^20 or more.
  };

  Decimal value = kNoDecimal;  // kNoDecimal unless the status is `number`.
  Status status = Status::missing;
};

// As read_number(), without its shortcut. The text need not be padded.
Number read_spelt_number(std::string_view text, char decimal_mark);

// The usual number, which is value / 10^places.
struct Digits {
  uint64_t value = 0;
  size_t places = 0;

  Decimal decimal() const { return static_cast<Decimal>(__uint128_t{value} * kPowersOfTen[18 - places]); }
};

// Up to 19 characters: digits, and perhaps the expected decimal mark.
inline std::optional<Digits> read_digits(std::string_view text, char decimal_mark) {
  if (text.empty() || text.size() > 19) return std::nullopt;
  Digits digits;
  size_t at = 0;
  const auto add_digits = [&] {
    for (; at < text.size() && is_digit(text[at]); ++at) {
      digits.value = digits.value * 10 + static_cast<uint64_t>(text[at] - '0');
    }
  };
  add_digits();
  if (at + 1 < text.size() && text[at] == (decimal_mark == ',' ? ',' : '.')) {
    digits.places = text.size() - ++at;
    add_digits();
  }
  return at == text.size() ? std::optional(digits) : std::nullopt;
}

// The same for 1 to 8 characters, all at once. It reads no decimal comma.
[[gnu::always_inline]] inline std::optional<Digits> read_word_of_digits(std::string_view padded,
                                                                        char decimal_mark) {
  uint64_t values = digit_values(load<uint64_t>(padded.data())) << (64 - 8 * padded.size());
  size_t places = 0;
  if (const uint64_t others = non_digits(values); others != 0) {
    places = static_cast<size_t>(std::countl_zero(others)) / 8;
    const bool one_point = (others & (others - 1)) == 0 && padded[padded.size() - 1 - places] == '.';
    if (!one_point || places == 0 || decimal_mark == ',') return std::nullopt;
    const uint64_t whole_part = (others >> 7) - 1;
    values = (values & whole_part) << 8 | (values & ~whole_part << 8);
  }
  return Digits{eight_digits(values), places};
}

// `decimal_mark` is '.' or ',' for a spreadsheet whose mark is known, else 0.
[[gnu::always_inline]] inline Number read_number(std::string_view padded, char decimal_mark) {
  if (padded.empty() || padded.size() > 8) return read_spelt_number(padded, decimal_mark);
  const std::optional<Digits> digits = read_word_of_digits(padded, decimal_mark);
  return digits ? Number{digits->decimal(), Number::Status::number} : read_spelt_number(padded, decimal_mark);
}

// '.' or ',' if the text is a number, with or without a unit, with that decimal mark and not with the other;
// else 0.
char evident_decimal_mark(std::string_view text);

// For the command line: digits with an optional sign, point and exponent, below 10^20, and nothing else.
std::optional<Decimal> parse_decimal(std::string_view text);

}  // namespace tallyho
