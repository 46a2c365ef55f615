#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tallyho/error.hpp"
#include "tallyho/options.hpp"
#include "tallyho/query.hpp"
#include "tallyho/result.hpp"

namespace tallyho {

struct Input {
  // Selects the lines that start in [begin, end), so that adjoining ranges share a file out. A file that
  // cannot be split safely belongs whole to the range that begins at 0.
  struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  std::string path;       // "-" is standard input.
  bool baseline = false;  // Compared with the other inputs, rather than added to them.
  std::string name;       // Stands for the path in messages and in recognising the format, if not empty.
  std::optional<Range> range;
};

// Counts the inputs and hands the ranked rows to `sink`. Throws Error.
TALLYHO_API Summary run(const Query& query, std::span<const Input> inputs, RowSink& sink,
                        const Options& options = {});

struct FieldList {
  struct Entry {
    size_t number = 0;  // 0 where the field has none.
    std::string name;
    std::vector<std::string> samples;
  };

  std::string format;
  std::vector<Entry> fields;
};

// Recognises an input's format from its first records, without counting.
TALLYHO_API FieldList list_fields(const Query& query, const Input& input, const Options& options = {});

// The bytes that this process could still use, within its cgroup and resource limits.
TALLYHO_API size_t available_memory();

}  // namespace tallyho
