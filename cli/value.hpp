#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tallyho/run.hpp"

namespace tallyho::cli {

// What follows a flag. Each reader refuses text of the wrong form, and says what it expected.
struct Value {
  std::string text;
  std::string second;  // Of a flag that takes two.
  size_t choice = 0;   // The place of `text` among the flag's choices.

  uint64_t number() const;
  unsigned positive() const;
  const std::string& filled() const;
  std::string delimiter() const;
  size_t memory() const;
  std::vector<Field> fields() const;
  Measure percentile() const;
  Input::Range range() const;
};

}  // namespace tallyho::cli
