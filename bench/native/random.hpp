// Seeded randomness that gives the same values with every standard library.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

namespace bench {

// SplitMix64. Starting one is free, so each key has its own and no vocabulary is stored.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  // An independent stream that depends only on `id` and on this one's position.
  Random fork(uint64_t id) const { return Random(Random(state_).next() ^ Random(id).next()); }

  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  uint64_t below(uint64_t limit) { return static_cast<uint64_t>((__uint128_t{next()} * limit) >> 64); }
  uint64_t between(uint64_t least, uint64_t most) { return least + below(most - least + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }

  // Earlier choices are likelier.
  template <class Choices>
  const auto& favour(const Choices& choices) {
    return choices[below(below(choices.size()) + 1)];
  }

 private:
  uint64_t state_;
};

// Ranks from 0, under Zipf's law with exponent 1.1, drawn by inverting its continuous form.
class Zipf {
 public:
  explicit Zipf(uint64_t ranks) : mass_(1 - std::pow(static_cast<double>(ranks + 1), -0.1)) {}

  uint64_t operator()(Random& random) const {
    const double root = 1 - random.fraction() * mass_;
    const double square = root * root;
    const double fifth = square * square * root;
    return static_cast<uint64_t>(1 / (fifth * fifth)) - 1;
  }

 private:
  double mass_;
};

}  // namespace bench
