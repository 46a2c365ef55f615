#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/simd.hpp"

namespace tallyho::testing {

// Text followed by padding full of the bytes that scanners look for, so that one which heeds it fails.
class Padded {
 public:
  explicit Padded(std::string_view text) : bytes_(text), size_(text.size()) {
    constexpr std::string_view kTraps = "\n\" a,\\}=1\t]:";
    for (size_t i = 0; i < kPadding; ++i) bytes_ += kTraps[i % kTraps.size()];
  }

  std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  std::string bytes_;
  size_t size_;
};

// Runs `test` with each instruction set that this processor has, and leaves the best one chosen.
void for_each_target(const auto& test) {
  for (const simd::Target target : simd::supported_targets()) {
    simd::use_target(target);
    test();
  }
}

}  // namespace tallyho::testing
