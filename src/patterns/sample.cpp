#include "patterns/sample.hpp"

#include <algorithm>

namespace tallyho::patterns {

uint64_t Sample::priority_of(std::string_view shape, uint64_t count) {
  return std::max<uint64_t>(hash_text(shape) / std::max<uint64_t>(count, 1), 1);
}

Sample::Sample(Budget& budget)
    : tokens_(budget, kMostTokens + kMostTokens / kSlackDivisor),
      members_(budget, kMostSentences + kMostSentences / kSlackDivisor) {}

void Sample::add(const Sentence& sentence, uint64_t priority) {
  const size_t size = sentence.tokens().size();
  const size_t weight = std::max(size, kLeastTokens);
  if (weight_ + weight > kMostTokens + kMostTokens / kSlackDivisor) cut_back();
  if (!wants(priority)) return;
  weight_ += weight;
  members_.push_back(
      {tokens_.all().data() + tokens_.size(), size, sentence.frame(), sentence.hash(), priority});
  for (const Token token : sentence.tokens()) tokens_.push_back(token);
}

std::span<Sample::Member> Sample::finish() {
  if (weight_ > kMostTokens) cut_back();
  return members_.all();
}

// Keeps the priorities below the first that does not fit. No later sentence can make room for that one.
void Sample::cut_back() {
  std::ranges::sort(members_.all(), {}, &Member::order);
  size_t weight = 0;
  const auto first_out = std::ranges::find_if(members_.all(), [&](const Member& member) {
    return (weight += std::max(member.size, kLeastTokens)) > kMostTokens;
  });
  highest_priority_ = first_out->order - 1;
  members_.truncate(static_cast<size_t>(
      std::ranges::count_if(members_.all(), [&](const Member& member) { return wants(member.order); })));

  std::ranges::sort(members_.all(), {}, &Member::tokens);
  Token* const start = tokens_.all().data();
  Token* next = start;
  weight_ = 0;
  for (Member& member : members_.all()) {
    std::memmove(next, member.tokens, member.size * sizeof(Token));
    member.tokens = std::exchange(next, next + member.size);
    weight_ += std::max(member.size, kLeastTokens);
  }
  tokens_.truncate(static_cast<size_t>(next - start));
}

}  // namespace tallyho::patterns
