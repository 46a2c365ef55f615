// An application's log: a time, a level, and a message that one of many print statements wrote.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "random.hpp"

namespace bench {

// Statements are chosen by Zipf's law, and their variables get fresh digits each time. Lines span a day.
class Application {
 public:
  Application(Random random, uint64_t statements);

  // Appends one line, without its end. `progress` runs from 0 to 1 over the day.
  void put_line(std::string& out, double progress);

 private:
  Random random_;
  Zipf choose_;
  std::vector<std::string>
      statements_;  // A level and a message, with `#` for a digit and `%` for a hex digit.
};

}  // namespace bench
