// What a parser yields: records, and the fields that were asked for, by columns.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "values/time_style.hpp"

namespace tallyho {

using Column = std::array<std::string_view, kBatchSize>;

enum class Verdict : uint8_t {
  parsed,
  ignored,  // Not a record after all: a blank line, a row of empty cells.
  bad,      // Skipped and reported.
};

struct RecordBatch {
  size_t size = 0;
  Column records;
  std::array<Verdict, kBatchSize> verdicts;
  std::span<Column> columns;  // Padded views, or kMissing. Unspecified unless the verdict is `parsed`.
};

struct Unit;

// What is known of one field of numbers before the input is read.
struct NumberStyle {
  std::optional<std::string_view> kind;  // A QuantityKind, where the format or the head tells it.
  const Unit* implied_unit = nullptr;    // Of its plain numbers, where the format tells it.
  std::optional<TimeStyle> times;        // If its values may be times.
  bool has_time_name = false;            // Then a number may be one too.
};

// How an input spells its values. That is all that the later stages know of its format.
struct ValueStyle {
  char decimal_mark = 0;  // '.' or ',' where the input's kind or its first numbers tell which.
  TimeStyle times;
  bool joins_lines = false;  // A record may be several lines, each of which a pattern matches by itself.
  bool holds_json = false;   // A record or a field may be an array or object, as written.
  bool has_request_names = false;    // As in an access log: `request_time` is in seconds, `bytes` in bytes.
  std::vector<NumberStyle> numbers;  // For each field that the query reads as numbers.
};

}  // namespace tallyho
