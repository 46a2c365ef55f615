#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <string_view>

#include "base/bytes.hpp"

namespace tallyho::input {

// Undoes the first stage of bzip2, in which four equal bytes are followed by the count of more.
class RunExpander {
 public:
  // `text` is padded.
  explicit RunExpander(std::string_view text = {}) : rest_(text) {}

  bool ended() const { return rest_.empty() && literal_.empty() && repeats_ == 0; }

  // False if a count is missing.
  bool expand(std::span<char>& out) {
    while (!out.empty() && !ended()) {
      if (literal_.empty() && repeats_ == 0 && !take_run()) return false;
      const size_t copied = literal_.copy(out.data(), out.size());
      const size_t repeated = std::min(repeats_, out.size() - copied);
      std::fill_n(out.data() + copied, repeated, byte_);
      literal_.remove_prefix(copied);
      repeats_ -= repeated;
      out = out.subspan(copied + repeated);
    }
    return true;
  }

 private:
  static constexpr size_t kRun = 4;

  bool take_run() {
    const size_t end = find_run() + kRun;
    literal_ = rest_.substr(0, end);
    if (end == rest_.size()) return false;
    byte_ = literal_.back();
    repeats_ = end < rest_.size() ? static_cast<uint8_t>(rest_[end]) : 0;
    rest_.remove_prefix(std::min(end + 1, rest_.size()));
    return true;
  }

  // Tries eight places at once. What it finds may reach into the padding.
  size_t find_run() const {
    constexpr uint64_t kOnes = 0x0101'0101'0101'0101;
    for (size_t at = 0; at < rest_.size(); at += 8) {
      const auto word = [&](size_t offset) { return load<uint64_t>(rest_.data() + at + offset); };
      const uint64_t differences = (word(0) ^ word(1)) | (word(0) ^ word(2)) | (word(0) ^ word(3));
      const uint64_t zeros = (differences - kOnes) & ~differences & kOnes << 7;
      if (zeros != 0) return at + std::countr_zero(zeros) / 8;
    }
    return rest_.size();
  }

  std::string_view rest_;
  std::string_view literal_;
  size_t repeats_ = 0;
  char byte_ = 0;
};

}  // namespace tallyho::input
