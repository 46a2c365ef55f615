#include "values/time_pattern.hpp"

#include <algorithm>
#include <utility>

#include "values/scanner.hpp"

namespace tallyho {
namespace {

struct ConversionRule {
  std::string_view name;
  TimePart part;
  size_t digits = 0;
};

// The names of several letters are Apache's own, and each is a whole format.
constexpr auto kConversionRules = std::to_array<ConversionRule>({
    {"Y", TimePart::year, 4},
    {"G", TimePart::week_year, 4},
    {"y", TimePart::short_year, 2},
    {"m", TimePart::month, 2},
    {"b", TimePart::month_name},
    {"B", TimePart::month_name},
    {"h", TimePart::month_name},
    {"d", TimePart::day, 2},
    {"e", TimePart::day, 2},
    {"j", TimePart::day_of_year, 3},
    {"H", TimePart::hour, 2},
    {"k", TimePart::hour, 2},
    {"I", TimePart::hour_of_half, 2},
    {"l", TimePart::hour_of_half, 2},
    {"p", TimePart::half_of_day},
    {"P", TimePart::half_of_day},
    {"M", TimePart::minute, 2},
    {"S", TimePart::second, 2},
    {"f", TimePart::fraction, 9},  // As in Python, date and Ruby.
    {"N", TimePart::fraction, 9},
    {"L", TimePart::fraction, 9},
    {"z", TimePart::offset},
    {"Z", TimePart::zone_name},
    {"s", TimePart::unix_seconds, 10},
    {"a", TimePart::other},
    {"A", TimePart::other},
    {"C", TimePart::other, 2},
    {"g", TimePart::other, 2},
    {"u", TimePart::other, 1},
    {"w", TimePart::other, 1},
    {"U", TimePart::other, 2},
    {"V", TimePart::other, 2},
    {"W", TimePart::other, 2},
    {"sec", TimePart::unix_seconds, 10},
    {"msec", TimePart::unix_subseconds, 13},
    {"usec", TimePart::unix_subseconds, 16},
    {"msec_frac", TimePart::fraction, 3},
    {"usec_frac", TimePart::fraction, 6},
});

// As in the C locale, which servers run in.
constexpr auto kShorthands =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"c", "%a %b %e %T %Y"},
                                                                  {"D", "%m/%d/%y"},
                                                                  {"x", "%D"},
                                                                  {"F", "%Y-%m-%d"},
                                                                  {"T", "%H:%M:%S"},
                                                                  {"X", "%T"},
                                                                  {"R", "%H:%M"},
                                                                  {"r", "%I:%M:%S %p"},
                                                                  {"t", "\t"}});

const ConversionRule* find_conversion(std::string_view name) {
  const auto* rule = std::ranges::find(kConversionRules, name, &ConversionRule::name);
  return rule == kConversionRules.end() ? nullptr : rule;
}

// These take a value from the front of the text, and return it. It is empty where there is none.

std::string_view take_number(Scanner& text, size_t digits) {
  while (digits > 1 && text.skip(" ")) --digits;
  return text.digits(digits);
}

std::string_view take_fraction(Scanner& text) {
  Scanner ahead = text;
  const std::string_view digits = ahead.one_of(".,") != 0 ? ahead.digits() : "";
  if (!digits.empty()) text = ahead;
  return digits;
}

std::string_view take_offset(Scanner& text) {
  const char* const begin = text.rest().data();
  if (text.skip("Z")) return {begin, 1};
  if (text.one_of("+-") == 0 || text.digits(2).size() != 2) return {};
  if (Scanner ahead = text; ahead.skip(":") && ahead.digits(2).size() == 2) {
    text = ahead;
  } else {
    text.digits(2);
  }
  return {begin, text.rest().data()};
}

std::string_view take_word(Scanner& text) {
  constexpr size_t kLongest = 32;
  const std::string_view rest = text.rest().substr(0, kLongest);
  const auto in_word = [](char byte) { return is_ascii_letter(byte) || (byte & 0x80) != 0; };
  const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, in_word));
  text = Scanner(text.rest().substr(word.size()));
  return word;
}

std::string_view take_time_part(Scanner& text, TimePart part, size_t digits) {
  if (digits != 0) return take_number(text, digits);
  const std::string_view word = part == TimePart::offset ? "" : take_word(text);
  // Some zones have no name but their offset.
  return word.empty() && (part == TimePart::offset || part == TimePart::zone_name) ? take_offset(text) : word;
}

// The zone that plain text behind a clock states, as in "%TZ" or "%T +0100".
std::string stated_offset(std::string_view behind_clock) {
  Scanner text(behind_clock);
  text.skip_all(".0 ");
  const std::string_view word = text.letters();
  const bool utc = word == "Z" || word == "UTC" || word == "GMT";
  if (!utc && !word.empty()) return {};
  const std::string_view stated = take_offset(text);
  return std::string(stated.empty() && utc ? "Z" : stated);
}

}  // namespace

std::optional<TimePattern> TimePattern::compile(std::string_view format, std::string_view after) {
  TimePattern pattern;
  if (const ConversionRule* const word = format.size() > 1 ? find_conversion(format) : nullptr) {
    pattern.conversions_.push_back({word->part, word->digits});
  } else if (!pattern.append(format) || pattern.conversions_.empty()) {
    return std::nullopt;
  }
  for (const Conversion& conversion : pattern.conversions_) {
    const bool ends_clock = conversion.part == TimePart::minute || conversion.part == TimePart::second ||
                            conversion.part == TimePart::fraction || conversion.part == TimePart::half_of_day;
    if (ends_clock && pattern.offset_.empty()) {
      const bool last = &conversion == &pattern.conversions_.back();
      pattern.offset_ = stated_offset(conversion.after + std::string(last ? after : ""));
    }
  }
  return pattern;
}

std::optional<TimePattern> TimePattern::compile_for_input(std::string_view format) {
  std::optional<TimePattern> pattern = format.contains('%') ? compile(format, {}) : std::nullopt;
  if (!pattern) return pattern;
  pattern->loose_spaces_ = true;
  for (Conversion& conversion : pattern->conversions_) {
    const bool is_seconds = conversion.part == TimePart::second || conversion.part == TimePart::unix_seconds;
    conversion.may_have_fraction = is_seconds && conversion.after.find_first_of(".,") != 0;
  }
  return pattern;
}

// NOLINTNEXTLINE(misc-no-recursion): shorthands nest two deep.
bool TimePattern::append(std::string_view format) {
  while (!format.empty()) {
    if (format[0] != '%' || format.starts_with("%%")) {
      (conversions_.empty() ? before_ : conversions_.back().after) += format[0];
      format.remove_prefix(format[0] == '%' ? 2 : 1);
      continue;
    }
    // Flags and widths change only the padding and the case.
    const size_t letter = format.find_first_not_of("-_^#EO:0123456789", 1);
    if (letter == std::string_view::npos) return false;
    const std::string_view name = format.substr(letter, 1);
    format.remove_prefix(letter + 1);
    const auto* shorthand =
        std::ranges::find_if(kShorthands, [&](const auto& known) { return known.first == name; });
    if (shorthand != kShorthands.end()) {
      append(shorthand->second);
    } else if (const ConversionRule* const rule = find_conversion(name)) {
      conversions_.push_back({rule->part, rule->digits});
    } else {
      return false;
    }
  }
  return true;
}

bool TimePattern::skip_literal(Scanner& text, std::string_view literal) const {
  if (!loose_spaces_) return literal.empty() || text.skip(literal);
  for (const char byte : literal) {
    if (byte == ' ') {
      text.skip_all(" \t");
    } else if (!text.skip({&byte, 1})) {
      return false;
    }
  }
  return true;
}

const char* TimePattern::match(const char* begin, const char* end, TimeParts* parts) const {
  Scanner text({begin, end});
  if (!skip_literal(text, before_)) return nullptr;
  for (const Conversion& conversion : conversions_) {
    const std::string_view value = take_time_part(text, conversion.part, conversion.digits);
    const std::string_view fraction = conversion.may_have_fraction ? take_fraction(text) : "";
    if (value.empty() || !skip_literal(text, conversion.after)) return nullptr;
    if (parts == nullptr) continue;
    parts->offer(conversion.part, value);
    if (!fraction.empty()) parts->offer(TimePart::fraction, fraction);
  }
  if (parts != nullptr) parts->offer(TimePart::zone_name, offset_);
  return text.rest().data();
}

uint32_t TimePattern::parts() const {
  uint32_t bits = offset_.empty() ? 0 : bit_of(TimePart::zone_name);
  for (const Conversion& conversion : conversions_) bits |= bit_of(conversion.part);
  return bits;
}

}  // namespace tallyho
