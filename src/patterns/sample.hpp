// The sentences that patterns are learnt from. Their number has a fixed bound, since the answer may not
// depend on the budget.
//
// Where there are more, this is priority sampling: those are kept whose hash, divided by their count, is
// lowest. So a frequent shape is sure of a place, a family of rare shapes gets its share of the records, and
// the order in which they come does not matter.
#pragma once

#include <cstdint>
#include <span>

#include "memory/bounded_vector.hpp"
#include "patterns/sentence.hpp"

namespace tallyho::patterns {

class Sample {
 public:
  static constexpr size_t kMostTokens = 200'000;
  // A shorter sentence counts as having this many, which bounds the number of sentences.
  static constexpr size_t kLeastTokens = 10;
  static constexpr size_t kMostSentences = kMostTokens / kLeastTokens;

  struct Member {
    Token* tokens;
    size_t size;
    uint64_t frame;
    uint64_t hash;
    uint64_t order;  // What the members were last sorted by: here their priority.
  };

  static uint64_t priority_of(std::string_view shape, uint64_t count);

  explicit Sample(Budget& budget);

  // Whether add() could keep a sentence. It spares reading most shapes of a large input.
  bool wants(uint64_t priority) const { return priority <= highest_priority_; }
  void add(const Sentence& sentence, uint64_t priority);

  // Ends the input. The caller may change the members and their tokens.
  std::span<Member> finish();
  // Whether it has every sentence that was added.
  bool is_whole() const { return highest_priority_ == UINT64_MAX; }

 private:
  // The sample grows by this share of its bound before it is cut back.
  static constexpr size_t kSlackDivisor = 4;

  void cut_back();

  BoundedVector<Token> tokens_;
  BoundedVector<Member> members_;
  size_t weight_ = 0;
  uint64_t highest_priority_ = UINT64_MAX;
};

}  // namespace tallyho::patterns
