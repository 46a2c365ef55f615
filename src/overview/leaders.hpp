#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "values/decimal.hpp"

namespace tallyho::overviews {

// The few keys with the highest scores, and of equal scores the first by key, as a Ranker has them.
class Leaders {
 public:
  static constexpr size_t kLongestKey = kKiB;

  struct Leader {
    Decimal score;
    std::string key;  // At most one byte longer than kLongestKey, which shows that it was cut.
    uint64_t count;
  };

  explicit Leaders(size_t size) : size_(size) {}

  void offer(Decimal score, std::string_view key, uint64_t count) {
    key = key.substr(0, kLongestKey + 1);
    const auto stays_ahead = [&](const Leader& other) {
      return other.score != score
                 ? other.score > score
                 : std::pair(std::string_view(other.key), count) < std::pair(key, other.count);
    };
    if (list_.size() == size_) {
      if (list_.empty() || stays_ahead(list_.back())) return;
      list_.pop_back();
    }
    list_.insert(std::ranges::partition_point(list_, stays_ahead), {score, std::string(key), count});
  }

  const std::vector<Leader>& list() const { return list_; }

 private:
  size_t size_;
  std::vector<Leader> list_;
};

}  // namespace tallyho::overviews
