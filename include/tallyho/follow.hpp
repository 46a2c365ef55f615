#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "tallyho/run.hpp"

namespace tallyho {

struct Following {
  std::chrono::milliseconds interval{1000};         // Between snapshots.
  std::optional<std::chrono::seconds> window;       // Count only the records that arrived this recently.
  std::function<void(const std::string&)> on_note;  // Skipped records, missing files.
};

// Reads the inputs as `tail -F` does, from their start, and hands `sink` a whole result (begin, rows, end)
// at each interval. Returns after a last one when every input is a pipe or a compressed file that has ended.
// Throws Error, which is also how Options::stop ends it.
TALLYHO_API Summary follow(const Query& query, const InputList& inputs, RowSink& sink,
                           const Following& following = {}, const Options& options = {});

}  // namespace tallyho
