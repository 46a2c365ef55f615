#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "tallyho/inputs.hpp"

namespace tallyho::input {

// As messages and @file call it.
inline std::string name_of(const Input& input) {
  if (!input.name.empty()) return input.name;
  return input.path == "-" ? "standard input" : input.path;
}

// Where a text comes from: a file, a pipe, or a member of an archive.
struct Origin {
  static Origin of(const Input& input, size_t index, size_t number, std::optional<int64_t> changed) {
    return {index, number, name_of(input), changed, input.baseline, input.optional, input.range};
  }

  // Sorts texts as one thread would read them.
  std::pair<size_t, size_t> order() const { return {index, number}; }
  bool starts_in_mid_file() const { return range && range->begin != 0; }

  size_t index = 0;   // Of the input, which has many texts if it is an archive or a followed name.
  size_t number = 0;  // No other text of the run has it. It becomes Chunk::input.
  std::string name;
  std::optional<int64_t> changed;  // In Unix seconds. A pipe has none.
  bool baseline = false;
  bool optional = false;
  std::optional<Input::Range> range;
};

}  // namespace tallyho::input
