#include "values/quantity.hpp"

#include <optional>

#include "values/duration.hpp"
#include "values/scanner.hpp"

namespace tallyho {
namespace {

// One number, and what stands around it.
struct Affixed {
  std::string_view amount;
  const Unit* unit = nullptr;
  bool negative = false;
  bool bracketed = false;

  // Takes a sign or a pair of brackets off the amount, unless it has had one.
  void take_sign() {
    if (negative) return;
    bracketed = amount.starts_with('(') && amount.ends_with(')');
    Scanner text(bracketed ? amount.substr(1, amount.size() - 2) : amount);
    negative = bracketed || text.skip("\u2212") || text.one_of("+-") == '-';
    amount = trim_spaces(text.rest());
  }
};

const Unit* unit_spelt(std::string_view symbol) {
  Scanner text(trim_spaces(symbol));
  text.skip("\u202F");  // French puts a narrow space before % and €.
  return find_unit(text.rest());
}

bool begins_amount(char byte) { return is_digit(byte) || byte == '.' || byte == ','; }

// Nothing unless the text has a unit or brackets. The amount is not checked.
std::optional<Affixed> split_affixes(std::string_view text) {
  Affixed parts{text};
  parts.take_sign();
  if (parts.amount.empty()) return std::nullopt;
  if (!begins_amount(parts.amount[0])) {
    const size_t start = std::min(parts.amount.find_first_of("0123456789.,-+("), parts.amount.size());
    parts.unit = unit_spelt(parts.amount.substr(0, start));
    if (parts.unit == nullptr || !is_currency(parts.unit->kind)) return std::nullopt;
    parts.amount.remove_prefix(start);
    parts.take_sign();
  } else if (!is_digit(parts.amount.back())) {
    const size_t end = parts.amount.find_last_of("0123456789") + 1;
    parts.unit = unit_spelt(parts.amount.substr(end));
    // In a log, "(5ms)" is an aside and not a loss.
    if (parts.unit == nullptr || (parts.bracketed && !is_currency(parts.unit->kind))) return std::nullopt;
    parts.amount = parts.amount.substr(0, end);
  }
  return parts.unit != nullptr || parts.bracketed ? std::optional(parts) : std::nullopt;
}

// Money seldom has three decimal places, so where the decimal mark is not known, 1.200 € is not taken
// for 1.2.
Number read_money(std::string_view amount, QuantityKind currency) {
  const Number with_point = read_spelt_number(amount, '.');
  if (currency == "$" || currency == "£" || currency == "¥") return with_point;
  const Number with_comma = read_spelt_number(amount, ',');
  if (with_point.status != Number::Status::number) return with_comma;
  return with_point.value == with_comma.value ? with_point : Number{kNoDecimal, Number::Status::ambiguous};
}

Quantity quantity_of(const Affixed& parts, char decimal_mark) {
  const auto& [amount, unit, negative, bracketed] = parts;
  const QuantityKind kind = unit == nullptr ? kPlain : unit->kind;
  // A spreadsheet's accounting format writes "$ -" in an empty cell.
  if (amount.empty() && negative && !bracketed) return {};
  const bool is_list = amount.contains(", ") || amount.contains(':');
  if (amount.empty() || !begins_amount(amount[0]) || is_list) {
    return {{kNoDecimal, Number::Status::not_a_number}};
  }
  Number number = decimal_mark == 0 && is_currency(kind) ? read_money(amount, kind)
                                                         : read_spelt_number(amount, decimal_mark);
  if (number.status == Number::Status::not_a_number) return {number};
  if (kind == kUnclear) return {{kNoDecimal, Number::Status::ambiguous}, kind};
  if (number.status != Number::Status::number) return {number, kind};
  if (negative) number.value = -number.value;
  return {unit == nullptr ? number : unit->of(number.value), kind, unit};
}

}  // namespace

Quantity read_quantity(std::string_view text, char decimal_mark) {
  text = trim_spaces(text);
  const std::optional<Affixed> parts = split_affixes(text);
  const Quantity single =
      parts ? quantity_of(*parts, decimal_mark) : Quantity{read_spelt_number(text, decimal_mark)};
  return single.number.status == Number::Status::not_a_number ? read_duration(text).value_or(single) : single;
}

std::string_view amount_in(std::string_view text) {
  const std::optional<Affixed> parts = split_affixes(text);
  return parts ? parts->amount : text;
}

}  // namespace tallyho
