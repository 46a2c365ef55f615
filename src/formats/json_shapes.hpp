// The lines of a log mostly differ only in their strings, numbers and literals. A shape is the rest of a
// sound line: the pieces of text between those leaves. A line made of the same pieces with sound leaves
// between them is sound too, and has its values in the same places. That is three times as quick to check
// as the grammar, and gives the same answer.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json_walker.hpp"

namespace tallyho::formats {

struct JsonShape {
  static constexpr size_t kMostPieces = 128;
  static constexpr size_t kLongestText = 2048;

  struct Place {
    uint16_t piece = 0;
    uint16_t offset = 0;
  };

  struct Extent {
    Place begin;
    Place end;
  };

  std::string text;             // The pieces in a row, and padding.
  std::vector<uint16_t> sizes;  // Of the pieces. Empty in a shape that nothing fits.
  std::vector<Extent> values;   // For each slot.
};

// Finds the values at some paths: by a recent shape where one fits, else by walking. For one thread.
class JsonFinder {
 public:
  explicit JsonFinder(const JsonPaths& paths);

  // Whether the padded line is one object or array.
  bool find(std::string_view line) {
    if (rest_ != 0 || !fits_(shapes_[0], line, values_)) return find_otherwise(line);
    credit_ += credit_ < kMostCredit ? 1 : 0;
    return true;
  }

  const JsonValues& values() const { return values_; }

 private:
  static constexpr int kMostCredit = 64;

  bool find_otherwise(std::string_view line);
  void learn(std::string_view line);

  bool (*fits_)(const JsonShape& shape, std::string_view line, JsonValues& values);
  JsonWalker walker_;
  JsonValues values_;
  std::array<JsonShape, 3> shapes_;  // The latest to fit comes first.
  // Where lines seldom fit, trying them is a waste. A fit earns credit and a miss costs it; when none is
  // left, the shapes rest for some lines.
  int credit_ = kMostCredit;
  size_t rest_ = 0;
  size_t misses_ = 0;
};

}  // namespace tallyho::formats
