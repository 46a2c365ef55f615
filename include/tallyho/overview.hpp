// One page about any input: its records, their times, and the top values of what matters in its format.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tallyho/output.hpp"
#include "tallyho/run.hpp"

namespace tallyho {

struct Overview {
  struct Fact {
    std::string name;   // "distinct", "missing", "min", "max", "sum", "first" or "last".
    std::string value;  // For min and max as the input has it; a time in ISO 8601; else an exact decimal.
  };

  struct Row {
    uint64_t count = 0;
    std::string key;  // Cut after 1 KiB, and then it ends in an ellipsis.
    std::string sum;  // Of the bytes, in the part that ranks by them.
  };

  // The first rows of one query.
  struct Part {
    std::string title;
    bool is_histogram = false;  // The keys are the starts of all spans of time, in order.
    uint64_t total = 0;         // The sum of the counts of all keys, shown or not.
    std::vector<Fact> facts;
    std::vector<Row> rows;
    std::string command;  // The query, for a shell.
  };

  // Files that are alike are counted together.
  struct Section {
    std::string format;
    std::vector<std::string> files;
    uint64_t records = 0;  // That passed the filters.
    std::vector<Part> parts;
  };

  std::vector<Section> sections;  // The one with the most records first.
  Summary summary;
};

// Reads the inputs once, in a budget of at least 16M. Each part has `query.order.top` rows. Besides that, the
// query may have only `reading`, `filters`, `time`, `message` and `ignore_case`. Throws Error.
TALLYHO_API Overview overview(const Query& query, const InputList& inputs, const Options& options = {});

// A page for people, as a table, Markdown or HTML. The other forms have one row for each row, fact and
// command.
TALLYHO_API void print_overview(const Overview& overview, const Printing& printing, Write write);

}  // namespace tallyho
