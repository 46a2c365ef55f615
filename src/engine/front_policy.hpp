#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

namespace tallyho::engine {

// Decides, from its hit rate, what becomes of a thread's front table once it is full.
//
// A hit saves a key the trip through a partition, and a miss wastes a probe. So the table grows while that
// promises hits. If it does not, the table is emptied, in case the frequent keys have changed, and where it
// never paid it is passed by for a while.
class FrontPolicy {
 public:
  enum class Verdict { keep, grow, renew };

  explicit FrontPolicy(size_t most_keys)
      : most_keys_(most_keys), key_limit_(std::min(most_keys, kFirstLimit)) {}

  size_t key_limit() const { return key_limit_; }

  // Whether these keys should go past the table.
  bool passes_by(size_t keys) {
    if (keys_to_pass_by_ == 0) return false;
    keys_to_pass_by_ -= std::min(keys, keys_to_pass_by_);
    return true;
  }

  Verdict observe(size_t probed, size_t rejected, size_t table_size) {
    probed_since_renewal_ += probed;
    rejected_since_renewal_ += rejected;
    if (rejected == 0 && probed_ == 0) return Verdict::keep;
    probed_ += probed;
    rejected_ += rejected;
    if (probed_ < kWindow) return Verdict::keep;

    const double hit_rate = 1 - ratio(std::exchange(rejected_, 0), std::exchange(probed_, 0));
    const bool can_grow = table_size >= key_limit_ && key_limit_ < most_keys_;
    if (hit_rate * (can_grow ? ratio(most_keys_, key_limit_) : 1) >= kWorthwhile) {
      if (!can_grow) return Verdict::keep;
      key_limit_ = std::min(2 * key_limit_, most_keys_);
      return Verdict::grow;
    }
    const bool paid = 1 - ratio(rejected_since_renewal_ + table_size, probed_since_renewal_) >= kWorthwhile;
    keys_to_pass_by_ = paid ? 0 : 32 * (kWindow + table_size);
    probed_since_renewal_ = rejected_since_renewal_ = 0;
    return Verdict::renew;
  }

  // Of the keys since the table was last emptied: those turned away for each one counted.
  double miss_rate() const {
    return ratio(rejected_since_renewal_, probed_since_renewal_ - rejected_since_renewal_ + 1);
  }

 private:
  static constexpr size_t kFirstLimit = 32768;
  static constexpr size_t kWindow = 8192;
  static constexpr double kWorthwhile = 0.3;

  static double ratio(size_t part, size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  }

  size_t most_keys_;
  size_t key_limit_;
  size_t keys_to_pass_by_ = 0;
  size_t probed_ = 0;
  size_t rejected_ = 0;
  size_t probed_since_renewal_ = 0;
  size_t rejected_since_renewal_ = 0;
};

}  // namespace tallyho::engine
