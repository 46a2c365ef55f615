#include "values/number.hpp"

#include <algorithm>

#include "values/quantity.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

using Status = Number::Status;

// A number taken apart.
struct Spelling {
  bool negative = false;
  std::string_view whole;  // With the marks between its groups.
  std::string_view fraction;
  int64_t exponent = 0;
};

Number no_number(Status why) { return {kNoDecimal, why}; }

Number within_limit(__uint128_t size, bool negative) {
  if (size >= static_cast<__uint128_t>(kDecimalLimit)) return no_number(Status::too_large);
  return {static_cast<Decimal>(negative ? -size : size), Status::number};
}

Number value_of(const Spelling& spelling) {
  // The power of ten that the next digit stands for in a Decimal.
  int64_t place = std::ranges::count_if(spelling.whole, is_digit) + spelling.exponent + 17;
  __uint128_t size = 0;
  unsigned dropped = 0;  // Twice the first digit that is rounded away, plus 1 if any after it is not 0.
  for (const std::string_view part : {spelling.whole, spelling.fraction}) {
    for (const char character : part) {
      if (!is_digit(character)) continue;
      const auto digit = static_cast<unsigned>(character - '0');
      if (place >= 38 && digit != 0) return no_number(Status::too_large);
      if (place >= 0) size = size * 10 + digit;
      if (place == -1) dropped = 2 * digit;
      if (place < -1 && digit != 0) dropped |= 1;
      --place;
    }
  }
  for (int64_t zeros = place + 1; zeros > 0 && size != 0; zeros -= 19) {
    size *= kPowersOfTen[static_cast<size_t>(std::min<int64_t>(zeros, 19))];
  }
  if (dropped + size % 2 > 10) ++size;
  return within_limit(size, spelling.negative);
}

// Whether the rest of the text is an exponent or nothing.
bool scan_exponent(Scanner& text, Spelling& spelling) {
  if (text.one_of("eE") == 0) return text.done();
  const bool negative = text.one_of("+-") == '-';
  const std::string_view digits = text.digits();
  constexpr int64_t kBeyondAnyText = int64_t{1} << 50;
  for (const char digit : digits) {
    spelling.exponent = std::min(spelling.exponent * 10 + (digit - '0'), kBeyondAnyText);
  }
  if (negative) spelling.exponent = -spelling.exponent;
  return !digits.empty() && text.done();
}

bool could_be_first_group(std::string_view digits) {
  return !digits.empty() && digits.size() <= 3 && digits[0] != '0';
}

// Takes as many groups of three digits as follow, with the same mark before each.
void scan_groups(Scanner& text, char decimal_mark) {
  for (const std::string_view mark : {",", ".", " ", "'", "\u00A0", "\u202F", "\u2009", "\u2019"}) {
    const size_t left = text.rest().size();
    for (Scanner ahead = text; mark[0] != decimal_mark && ahead.skip(mark) && ahead.digits().size() == 3;) {
      text = ahead;
    }
    if (text.rest().size() != left) return;
  }
}

// Reads the text on the supposition that its decimal mark is the given one.
Number read_with_mark(std::string_view number, char decimal_mark, bool groups) {
  Scanner text(number);
  Spelling spelling;
  spelling.negative = text.skip("\u2212") || text.one_of("+-") == '-';
  const char* const begin = text.rest().data();
  if (could_be_first_group(text.digits()) && groups && !text.done()) scan_groups(text, decimal_mark);
  spelling.whole = {begin, text.rest().data()};
  if (text.skip({&decimal_mark, 1})) spelling.fraction = text.digits();
  // "12," is a number in a sentence.
  const bool has_digits = !spelling.fraction.empty() || (!spelling.whole.empty() && !number.ends_with(','));
  return has_digits && scan_exponent(text, spelling) ? value_of(spelling) : no_number(Status::not_a_number);
}

std::optional<Decimal> read_short(std::string_view text, char decimal_mark) {
  const bool negative = text[0] == '-';
  if (negative) text.remove_prefix(1);
  const std::optional<Digits> digits = read_digits(text, decimal_mark);
  if (!digits) return std::nullopt;
  return negative ? -digits->decimal() : digits->decimal();
}

Number read_plain(std::string_view text) { return read_with_mark(text, '.', false); }

// nginx puts ", " between the servers that it tried, " : " between groups of them, and "-" for no value.
Number read_list(std::string_view text) {
  Number sum;
  for (Scanner list(text);;) {
    const char* const begin = list.rest().data();
    if (!list.skip("-")) {
      list.skip_all("0123456789.");
      const Number part = read_plain({begin, list.rest().data()});
      if (part.status != Status::number) return part;
      const Decimal before = std::max<Decimal>(sum.value, 0);
      sum = within_limit(static_cast<__uint128_t>(before) + static_cast<__uint128_t>(part.value), false);
    }
    if (list.done() || sum.status == Status::too_large) return sum;
    if (!list.skip(", ") && !list.skip(" : ")) return no_number(Status::not_a_number);
  }
}

// In a spreadsheet, "1, 234" is as likely to be one number with a stray space as a list.
bool could_be_mistyped(std::string_view list) {
  Scanner text(list);
  return !text.digits().empty() && text.skip(", ") && !text.digits().empty();
}

}  // namespace

Number read_spelt_number(std::string_view text, char decimal_mark) {
  text = trim_spaces(text);
  if (text.empty() || text == "-") return {};
  if (const std::optional<Decimal> value = read_short(text, decimal_mark)) return {*value, Status::number};
  const Number with_point = read_with_mark(text, '.', true);
  const bool has_comma = text.contains(',');
  const bool point_fits = with_point.status != Status::not_a_number;
  if (point_fits && (decimal_mark == '.' || (decimal_mark == 0 && !has_comma))) return with_point;

  const Number with_comma = read_with_mark(text, ',', true);
  if (with_comma.status == Status::not_a_number) {
    if (point_fits) return with_point;
    const Number sum = read_list(text);
    const bool doubtful = sum.status == Status::number && decimal_mark != 0;
    return doubtful && could_be_mistyped(text) ? no_number(Status::ambiguous) : sum;
  }
  // Points alone, as in 10.200.100.123, group digits only where commas are decimal marks.
  if (!point_fits) return has_comma || decimal_mark == ',' ? with_comma : no_number(Status::ambiguous);
  if (with_point.value == with_comma.value || (decimal_mark == ',' && has_comma)) return with_comma;
  return no_number(Status::ambiguous);
}

char evident_decimal_mark(std::string_view text) {
  text = amount_in(trim_spaces(text));
  const auto fits = [&](char mark) { return read_with_mark(text, mark, true).status == Status::number; };
  for (const auto& [mark, other] : {std::pair('.', ','), std::pair(',', '.')}) {
    if (text.contains(mark) && fits(mark) && !fits(other)) return mark;
  }
  return 0;
}

std::optional<Decimal> parse_decimal(std::string_view text) {
  const Number number = read_plain(text);
  return number.status == Status::number ? std::optional(number.value) : std::nullopt;
}

}  // namespace tallyho
