#include "value.hpp"

#include <charconv>
#include <climits>

#include "tallyho/units.hpp"
#include "wording.hpp"

namespace tallyho::cli {
namespace {

[[noreturn]] void expected(const std::string& form, const std::string& text) {
  refuse("expected " + form + ", not " + in_quotes(text));
}

std::optional<uint64_t> whole_number(std::string_view text) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace

uint64_t Value::number() const {
  const std::optional<uint64_t> parsed = whole_number(text);
  if (!parsed) expected("a whole number", text);
  return *parsed;
}

unsigned Value::positive() const {
  const uint64_t parsed = number();
  if (parsed == 0) expected("at least 1", text);
  if (parsed > UINT_MAX) expected("at most " + std::to_string(UINT_MAX), text);
  return static_cast<unsigned>(parsed);
}

const std::string& Value::filled() const {
  if (text.empty()) refuse("the value is empty");
  return text;
}

std::string Value::delimiter() const { return text == "\\t" || text == "tab" ? "\t" : filled(); }

size_t Value::memory() const {
  const size_t bytes = parse_size(text);
  if (bytes < Options::kSmallestMemory) expected("at least 1M", text);
  return bytes;
}

std::vector<Field> Value::fields() const {
  std::vector<Field> list(1);
  bool quoted = false;
  for (const char byte : text) {
    if (byte == '"' && (quoted || list.back().empty())) quoted = !quoted;
    if (byte == ',' && !quoted) {
      list.emplace_back();
    } else {
      list.back() += byte;
    }
  }
  for (const Field& field : list) {
    if (field.empty() || quoted) expected("numbers or names between commas, such as 1,7 or ip,url", text);
  }
  return list;
}

Measure Value::percentile() const {
  const size_t colon = text.find(':');
  if (colon == std::string::npos || colon == 0 || colon + 1 == text.size()) {
    expected("PERCENT:FIELD, such as 95:duration", text);
  }
  return {Measure::Kind::percentile, text.substr(colon + 1), text.substr(0, colon)};
}

Input::Range Value::range() const {
  const size_t colon = text.find(':');
  const std::optional<uint64_t> begin = whole_number(text.substr(0, colon));
  const std::optional<uint64_t> end = whole_number(text.substr(colon + 1));
  if (colon == std::string::npos || !begin || !end || *begin > *end) {
    expected("two ascending offsets, such as 0:1048576", text);
  }
  return {*begin, *end};
}

}  // namespace tallyho::cli
