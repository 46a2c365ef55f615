#include "output/figures.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "base/fail.hpp"
#include "output/unit_text.hpp"
#include "values/unit_table.hpp"

namespace tallyho::output {

// The µ of µs is the only character of two bytes.
size_t Figure::whole_width() const { return whole.size() - (whole.ends_with("µs") ? 1 : 0); }

Figure figure_of(std::string_view decimal, bool plus_sign) {
  if (decimal.empty()) return {"-"};
  Figure figure{.fraction = decimal.substr(std::min(decimal.find('.'), decimal.size()))};
  if (plus_sign && decimal[0] != '-' && decimal != "0") figure.whole = '+';
  decimal.remove_suffix(figure.fraction.size());
  for (size_t i = 0; i < decimal.size(); ++i) {
    if (i > 0 && decimal[i - 1] != '-' && (decimal.size() - i) % 3 == 0) figure.whole += ',';
    figure.whole += decimal[i];
  }
  return figure;
}

Figure figure_in(std::string_view unit, std::string_view decimal, bool plus_sign) {
  if (unit == kTime && !decimal.empty()) return {std::string(decimal)};
  const std::optional<Decimal> value =
      unit == kDuration || unit == kSize || unit == kRate ? parse_decimal(decimal) : std::nullopt;
  if (!value) return figure_of(decimal, plus_sign);
  const Decimal size = *value < 0 ? -*value : *value;
  const std::string_view sign = *value < 0 ? "-" : plus_sign && *value > 0 ? "+" : "";
  if (unit == kRate) return {concat(sign, rate_in_percent(size))};
  return {concat(sign, unit == kDuration ? duration_in_units(size) : size_in_units(size))};
}

std::string with_commas(uint64_t number) { return figure_of(std::to_string(number)).whole; }

double approximate(std::string_view decimal) {
  double value = 0;
  std::from_chars(decimal.begin(), decimal.end(), value);
  return value;
}

std::string share_text(uint64_t part, uint64_t total) {
  const auto tenths = total == 0 ? 0 : static_cast<uint64_t>((__uint128_t{part} * 1000 + total / 2) / total);
  if (tenths == 0 && part > 0) return "<0.1%";
  if (tenths == 1000 && part < total) return ">99.9%";
  return concat(tenths / 10, '.', tenths % 10, '%');
}

std::string trend_text(double now, double before) {
  if (now == before) return "0%";
  if (before == 0) return "new";
  if (now == 0) return "gone";
  const char sign = now > before ? '+' : '-';
  const double percent = 100 * std::abs((now - before) / before);
  if (percent < 1) return concat(sign, "<1%");
  return percent > 999 ? concat(sign, ">999%") : concat(sign, std::lround(percent), '%');
}

void BarScale::include(double value) {
  lowest_ = std::min(lowest_, value);
  highest_ = std::max(highest_, value);
}

size_t BarScale::draw(Writer& out, double value, size_t width) const {
  constexpr std::array<std::string_view, 8> kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (lowest_ == highest_) return 0;
  const double columns_per_unit = static_cast<double>(width) / (highest_ - lowest_);
  const auto rounded = static_cast<size_t>(std::lround(-lowest_ * columns_per_unit));
  const size_t zero = std::clamp<size_t>(rounded, lowest_ < 0 ? 1 : 0, highest_ > 0 ? width - 1 : width);
  const size_t room = value < 0 ? zero : width - zero;
  if (room == 0) return 0;
  const double length = std::min(std::abs(value) * columns_per_unit, static_cast<double>(room));
  const auto eighths = static_cast<size_t>(std::max(std::lround(8 * length), 1L));
  const size_t columns = (eighths + 7) / 8;
  const size_t part = eighths % 8;
  if (value < 0) {
    out.put_spaces(zero - columns);
    out.put(value < lowest_ ? "◀" : part == 0 || part > 5 ? "█" : part > 2 ? "▐" : "▕");
    out.repeat("█", columns - 1);
    return zero;
  }
  out.put_spaces(zero);
  out.repeat("█", columns - 1);
  out.put(value > highest_ ? "▶" : part == 0 ? "█" : kEighths[part]);
  return zero + columns;
}

}  // namespace tallyho::output
