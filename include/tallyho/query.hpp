#pragma once

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace tallyho {

// A field is a number counted from 1 ("7"), or a name ("url"). A name in double quotes is never a number.
using Field = std::string;

enum class Format { automatic, fields, access, json, logfmt, csv, tsv, w3c, text };  // See also formats.hpp.

// How the bytes of an input become records and fields.
struct Reading {
  Format format = Format::automatic;
  std::string delimiter;    // One character of UTF-8, or any one byte.
  std::string log_format;   // An nginx log_format or an Apache LogFormat.
  std::string encoding;     // An iconv name.
  bool header = true;       // Whether CSV and TSV have one.
  bool strict = false;      // Fail on a record that does not parse, rather than skip it.
  std::string time_format;  // As for strptime(), with %f for a fraction. Times are then read in no other way.

  bool operator==(const Reading&) const = default;
};

// Which records count. All filters must hold.
struct Filters {
  std::vector<std::string> grep;
  std::vector<std::string> exclude;
  std::vector<std::string> where;  // "FIELD OP VALUE"
  std::string since;               // ISO 8601, 12:00, today, yesterday, or a span back from now.
  std::string until;
  std::string now;      // The time that spans go back from, if not the present. It is not saved.
  std::string started;  // As `now`, but a time without a year still goes by when its file last changed.

  bool operator==(const Filters&) const = default;
};

enum class Split { none, tokens, words };

struct Replacement {
  std::string pattern;
  std::string text;

  bool operator==(const Replacement&) const = default;
};

struct Measure {
  enum class Kind { sum, min, max, mean, percentile, distinct, rate };

  Kind kind = Kind::sum;
  Field field;          // Of a rate, its test, as in Filters::where.
  std::string percent;  // Of a percentile, in decimal: "99.9".

  bool operator==(const Measure&) const = default;
};

// Which rows are shown, and in what order.
struct Order {
  static constexpr uint64_t kAll = std::numeric_limits<uint64_t>::max();

  uint64_t top = 10;
  std::string
      sort;  // "count", "key", "surprise" or a column's name. By default the first measure, else the count.
  bool reverse = false;
  uint64_t min_count = 0;

  bool operator==(const Order&) const = default;
};

// What to count. The members mean what the command's options of the same names do.
struct Query {
  std::vector<Field> keys;
  Split split = Split::none;
  unsigned ngrams = 0;  // Above 0 it implies Split::words, unless `split` says tokens.
  std::optional<std::string> regex;
  std::vector<Replacement> replacements;
  bool ignore_case = false;

  std::vector<Measure> measures;
  Field per;
  std::optional<std::chrono::seconds> every;  // std::chrono::months and years follow the calendar.
  Field time;

  Reading reading;
  Filters filters;
  Order order;
  std::string vs_before;  // A time, as in Filters::since. The records before it are the baseline.

  bool patterns = false;
  std::optional<std::string> like;
  Field message;
  bool each = false;

  std::string stop;  // The keys to leave out, one a line. See stop_list.hpp.
  bool all_matches = false;

  bool operator==(const Query&) const = default;
};

}  // namespace tallyho
