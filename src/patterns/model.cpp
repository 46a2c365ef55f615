#include "patterns/model.hpp"

#include <algorithm>
#include <memory>

#include "patterns/merge.hpp"

namespace tallyho::patterns {
namespace {

template <class T>
const T* find_by_hash(std::span<T> sorted, uint64_t hash) {
  const auto found = std::ranges::lower_bound(sorted, hash, {}, &T::hash);
  return found != sorted.end() && found->hash == hash ? &*found : nullptr;
}

}  // namespace

// A flood of shapes from one print statement crowds the others out of a sample. So where the first sample is
// not whole, a second is drawn from the shapes that it leaves unexplained.
Model::Model(const std::function<void(const Visit&)>& for_each_shape, Budget& budget) {
  const Charge charge(budget, sizeof(Sentence));
  const auto sentence = std::make_unique_for_overwrite<Sentence>();
  for (bool is_last = false; !is_last;) {
    Sample sample(budget);
    for_each_shape([&](std::string_view shape, uint64_t count) {
      const uint64_t priority = Sample::priority_of(shape, count);
      if (!sample.wants(priority)) return;
      sentence->read(shape);
      if (!find(*sentence)) sample.add(*sentence, priority);
    });
    const std::span<Sample::Member> members = sample.finish();
    merge(members, budget);
    is_last = sample.is_whole() || !lessons_.empty();
    lessons_.emplace_back(members, is_last, budget);
  }
}

std::optional<Mask> Model::find(const Sentence& sentence) const {
  for (const Lesson& lesson : lessons_) {
    if (const std::optional<Mask> mask = lesson.find(sentence)) return mask;
  }
  return std::nullopt;
}

std::string_view Model::pattern_of(std::string_view shape, Sentence& sentence, Arena& arena) const {
  sentence.read(shape);
  return arena.commit(
      sentence.write(find(sentence).value_or(Mask()), arena.reserve(sentence.longest_pattern())));
}

// A pattern in the trie has at least two members.
Model::Lesson::Lesson(std::span<Sample::Member> members, bool is_last, Budget& budget)
    : patterns_(budget, members.size()),
      instances_(budget, members.size()),
      prefixes_(budget, std::min(members.size() * kMostWords, Sample::kMostTokens) / 2) {
  for_each_group(members, &Sample::Member::hash, [&](auto group) { add_pattern(group, is_last); });
  std::ranges::sort(instances_.all(), {}, &Instance::hash);
  std::ranges::sort(prefixes_.all());
  patterns_.shrink_to_fit();
  instances_.shrink_to_fit();
  prefixes_.shrink_to_fit();
}

// A run of variables keeps its units and punctuation if all members spell it alike.
void Model::Lesson::add_pattern(std::span<const Sample::Member> members, bool is_last) {
  const Sample::Member& first = members[0];
  Mask mask;
  bool has_merged = false;
  for (const Sample::Member& member : members) {
    for (size_t place = 0; place < first.size; ++place) {
      const Token token = member.tokens[place];
      if (token.is_merged || token.spelling != first.tokens[place].spelling) mask.set(place);
      has_merged |= token.is_merged;
    }
  }
  if (has_merged || is_last) patterns_.push_back({first.hash, mask});
  if (!has_merged) return;

  for (const Sample::Member& member : members) {
    uint64_t unmerged = member.frame;
    for (size_t place = 0; place < member.size; ++place) {
      const Token token = member.tokens[place];
      unmerged += hash_term(token.kind == Kind::variable ? 0 : token.spelling, place);
    }
    instances_.push_back({unmerged, first.hash});
  }
  uint64_t prefix = first.frame;
  for (size_t place = 0; place < first.size; ++place) {
    prefixes_.push_back(prefix += hash_term(first.tokens[place].identity(), place));
  }
}

const Mask* Model::Lesson::mask_of(uint64_t hash) const {
  const Pattern* const pattern = find_by_hash(patterns_.all(), hash);
  return pattern != nullptr ? &pattern->mask : nullptr;
}

// Tries each word as it is, and then as a variable. That one must be masked, or it is a number's place.
const Mask* Model::Lesson::descend(std::span<const Token> tokens, size_t place, uint64_t prefix,
                                   size_t& steps_left) const {
  if (place == tokens.size()) return mask_of(prefix);
  if (steps_left == 0) return nullptr;
  --steps_left;
  const auto follow = [&](uint64_t identity) {
    const uint64_t longer = prefix + hash_term(identity, place);
    return std::ranges::binary_search(prefixes_.all(), longer)
               ? descend(tokens, place + 1, longer, steps_left)
               : nullptr;
  };
  const Mask* mask = follow(tokens[place].identity());
  if (mask != nullptr || tokens[place].varies()) return mask;
  mask = follow(0);
  return mask != nullptr && (*mask)[place] ? mask : nullptr;
}

std::optional<Mask> Model::Lesson::find(const Sentence& sentence) const {
  const Instance* const instance = find_by_hash(instances_.all(), sentence.hash());
  const Mask* mask = mask_of(instance != nullptr ? instance->pattern_hash : sentence.hash());
  size_t steps_left = 4 * sentence.tokens().size();  // It keeps the time linear.
  if (mask == nullptr) mask = descend(sentence.tokens(), 0, sentence.frame(), steps_left);
  return mask != nullptr ? std::optional(*mask) : std::nullopt;
}

}  // namespace tallyho::patterns
