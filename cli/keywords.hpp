// The flags of a query, as the Python package's keywords.
#pragma once

#include <string>
#include <vector>

#include "flags.hpp"

namespace tallyho::cli {

struct Keyword {
  std::string name;
  const Flag* flag = nullptr;
};

std::vector<Keyword> python_keywords();

}  // namespace tallyho::cli
