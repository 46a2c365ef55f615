#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#include "memory/arena.hpp"
#include "patterns/model.hpp"

namespace tallyho::patterns {

// One thread's way to a model. With groups or percentiles a shape comes again and again, so it remembers the
// patterns of the latest.
class PatternCache {
 public:
  PatternCache(const Model& model, Budget& budget)
      : model_(model),
        charge_(budget, sizeof(Sentence)),
        sentence_(std::make_unique<Sentence>()),
        slots_(budget, kSlots * sizeof(Slot)),
        texts_(budget) {}

  // The result lasts until the next call.
  std::string_view pattern_of(std::string_view shape) {
    Slot& slot = slots_.as<Slot>()[hash_text(shape) % kSlots];
    if (slot.shape == shape) return slot.pattern;
    if (texts_.used() > kMostText) {
      std::ranges::fill(slots_.as<Slot>(), Slot{});
      texts_.clear();
    }
    slot = {texts_.copy(shape), model_.pattern_of(shape, *sentence_, texts_)};
    return slot.pattern;
  }

 private:
  static constexpr size_t kSlots = 2048;
  static constexpr size_t kMostText = 128 * kKiB;

  // An empty slot is right too: the empty shape is its own pattern.
  struct Slot {
    std::string_view shape;
    std::string_view pattern;
  };

  const Model& model_;
  Charge charge_;
  std::unique_ptr<Sentence> sentence_;
  Block slots_;
  Arena texts_;
};

}  // namespace tallyho::patterns
