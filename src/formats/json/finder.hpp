// Finds the values at some paths: by the shapes of earlier records where they fit, else by walking.
#pragma once

#include <algorithm>
#include <string_view>

#include "formats/json/shapes.hpp"

namespace tallyho::formats {

// For one thread.
class JsonFinder {
 public:
  explicit JsonFinder(const JsonPaths& paths) : paths_(&paths), shapes_(paths), walker_(paths) {
    values_.slots.resize(paths.slots());
  }

  // Whether the padded text is one object or array.
  bool find(std::string_view text) {
    if (!shapes_.fit(text, values_)) return walk(text);
    credit_ = std::min(credit_ + 1, kMostCredit);
    return true;
  }

  // Whether it is one value of any kind, without space around it. It also fills the slot of the whole.
  bool find_in_any(std::string_view text);

  const JsonValues& values() const { return values_; }

 private:
  static constexpr int kMostCredit = 64;
  static constexpr int kPausedRecords = 131'072;

  bool walk(std::string_view text);

  const JsonPaths* paths_;
  JsonShapes shapes_;
  JsonWalker walker_;
  JsonValues values_;
  // Trying the graph wastes time if records seldom fit it. One that fits adds 1 to the credit, and one that
  // neither fits nor extends the graph subtracts 1. At 0 the graph is emptied, and stays so for
  // kPausedRecords.
  int credit_ = kMostCredit;
  int paused_for_ = 0;
};

// Whether the padded text is one object or array.
bool is_valid_json(std::string_view text);

}  // namespace tallyho::formats
