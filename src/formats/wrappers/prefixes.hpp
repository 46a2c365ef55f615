// What container runtimes and their tools write in front of each line.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "formats/layout.hpp"

namespace tallyho::formats {

// The values of a prefix's names. The first is the rest of the line.
using PrefixParts = std::array<std::string_view, 3>;

// Each takes a padded line, and returns whether it has such a prefix.
struct CriPrefix {  // 2024-01-01T00:00:01.123456789Z stdout F
  static constexpr std::array<std::string_view, 3> kNames{"log", "stream", "time"};
  static bool split(std::string_view line, PrefixParts& parts);
};

struct TimestampPrefix {  // 2024-01-01T00:00:01.123456789Z, of `kubectl logs` or `docker logs` --timestamps
  static constexpr std::array<std::string_view, 2> kNames{"log", "time"};
  static bool split(std::string_view line, PrefixParts& parts);
};

struct ComposePrefix {  // web-1  |
  static constexpr std::array<std::string_view, 2> kNames{"log", "container"};
  static bool split(std::string_view line, PrefixParts& parts);
};

struct KubectlPrefix {  // [pod/web-5d4/app]
  static constexpr std::array<std::string_view, 3> kNames{"log", "pod", "container"};
  static bool split(std::string_view line, PrefixParts& parts);
};

// It takes only the prefix's names, and the time if that is one.
template <class Prefix>
std::unique_ptr<Layout> prefix_layout(const Request& request);

}  // namespace tallyho::formats
