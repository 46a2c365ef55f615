#include "formats/access/seconds.hpp"

#include <algorithm>

#include "formats/strings.hpp"
#include "values/number.hpp"

namespace tallyho::formats {
namespace {

std::string_view written_seconds(Decimal seconds, Arena& scratch) {
  return scratch.commit(write_decimal(scratch.reserve(kLongestDecimal), seconds));
}

std::string_view seconds_of_milliseconds(std::string_view value, Arena& scratch) {
  if (value.empty() || value[0] == '-') return value.substr(0, 0);
  const Number number = read_number(value.substr(0, value.size() - (value.ends_with("ms") ? 2 : 0)), '.');
  return number.status == Number::Status::number ? written_seconds(number.value / 1000, scratch) : value;
}

std::string_view sum_of_seconds(std::string_view value, Arena& scratch) {
  if (value.empty()) return value;
  Decimal sum = 0;
  for (std::string_view rest = value; !rest.empty(); take_front(rest, 1)) {
    if (rest[0] == '-') return value.substr(0, 0);
    const auto size = static_cast<size_t>(std::ranges::find(rest, ' ') - rest.begin());
    const Number part = read_number(take_front(rest, size), '.');
    if (part.value < 0 || part.value >= kDecimalLimit - sum) return value;
    sum += part.value;
  }
  return written_seconds(sum, scratch);
}

}  // namespace

void milliseconds_to_seconds(std::span<std::string_view> values, Arena& scratch) {
  for (std::string_view& value : values) value = seconds_of_milliseconds(value, scratch);
}

void add_up_seconds(std::span<std::string_view> values, Arena& scratch) {
  for (std::string_view& value : values) value = sum_of_seconds(value, scratch);
}

}  // namespace tallyho::formats
