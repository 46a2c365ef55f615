// The patterns of an input, as a function from shapes to their text.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "patterns/sample.hpp"

namespace tallyho::patterns {

// Immutable. It holds only hashes: a pattern is written from the shape's own text, so it always fits.
class Model {
 public:
  using Visit = std::function<void(std::string_view shape, uint64_t count)>;

  // The most that it takes from the budget while it learns. It keeps less than half.
  static constexpr size_t kMemory = 7 * kMiB;

  // `for_each_shape` visits each different shape once, in any order. It is called at most twice.
  Model(const std::function<void(const Visit&)>& for_each_shape, Budget& budget);

  // `sentence` is scratch.
  std::string_view pattern_of(std::string_view shape, Sentence& sentence, Arena& arena) const;

 private:
  // What was learnt from one sample.
  class Lesson {
   public:
    // `is_last`: with the patterns in which no word varies, which a later sample might yet merge.
    Lesson(std::span<Sample::Member> members, bool is_last, Budget& budget);

    std::optional<Mask> find(const Sentence& sentence) const;

   private:
    struct Pattern {
      uint64_t hash;
      Mask mask;
    };

    // A sentence of the sample, in which some word was found to vary.
    struct Instance {
      uint64_t hash;
      uint64_t pattern_hash;
    };

    void add_pattern(std::span<const Sample::Member> members, bool is_last);
    const Mask* mask_of(uint64_t hash) const;
    const Mask* descend(std::span<const Token> tokens, size_t place, uint64_t prefix,
                        size_t& steps_left) const;

    // Each is sorted by hash.
    BoundedVector<Pattern> patterns_;
    BoundedVector<Instance> instances_;
    BoundedVector<uint64_t> prefixes_;  // A trie of the patterns in which a word varies.
  };

  std::optional<Mask> find(const Sentence& sentence) const;

  std::vector<Lesson> lessons_;
};

}  // namespace tallyho::patterns
