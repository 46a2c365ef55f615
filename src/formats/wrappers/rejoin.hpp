// Joins the lines that a container runtime split, as it does at 16 KiB.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "input/chunk.hpp"

namespace tallyho::formats {

// One line of a runtime's log.
struct Fragment {
  std::string_view payload;  // As written.
  bool is_error_stream;      // Each stream is split by itself.
  bool is_partial;           // The stream's next line goes on with it.
};

struct Splitting {
  std::optional<Fragment> (*fragment)(std::string_view line);
  // A quick test of padded whole lines, which may err towards true.
  bool (*may_have_partial)(std::string_view lines);
};

extern const Splitting kCriSplitting;
extern const Splitting kDockerSplitting;

// Cuts only where no split line is open. It mends a chunk by moving each partial payload to the front of the
// next one. A blank line stays in its place, so that the lines keep their numbers.
std::unique_ptr<input::Cutter> rejoining_cutter(const Splitting& splitting);

}  // namespace tallyho::formats
