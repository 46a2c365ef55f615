#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "input/stream.hpp"

namespace tallyho::input {

// A file or a link in an archive.
struct Member {
  std::string path;                // Without "./" or "/" in front.
  std::optional<int64_t> changed;  // In Unix seconds.
  std::unique_ptr<Stream> stream;  // Null for a link.
};

}  // namespace tallyho::input
