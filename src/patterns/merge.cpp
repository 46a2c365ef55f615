#include "patterns/merge.hpp"

#include <array>

namespace tallyho::patterns {
namespace {

using Member = Sample::Member;
using Group = std::span<Member>;

// How much evidence a place needs to be a variable. A plain word that is seen there gives 1.
constexpr int kFew = 4;
constexpr int kSeveral = 6;
constexpr int kMany = 12;
// No program has this many print statements that look alike, so here words of any kind count.
constexpr int kFlood = 256;

// What each different token in a place gives, by its Kind.
constexpr std::array kEvidence{kFew, 2, 1, 0, -1, -1};
// A word that follows the same word as it does where it is known to vary.
constexpr int kEvidenceOfKnownValue = 2;

// The different tokens that a group has in one place.
struct Variety {
  int tokens = 0;
  int names = 0;  // Those that are neither outcomes nor keys.
  int evidence = 0;
  bool has_variable = false;

  bool reaches(int need) const {
    return tokens >= kFlood || (tokens > 1 && (evidence >= need || names >= std::max(need, kMany)));
  }
};

bool differs_at(Group group, size_t place) {
  return std::ranges::any_of(group, [&](const Member& member) {
    return member.tokens[place].identity() != group[0].tokens[place].identity();
  });
}

auto identity_at(size_t place) {
  return [place](const Member& member) { return member.tokens[place].identity(); };
}

// What one place needs, in a sentence whose `fixed` words would remain.
int evidence_needed(const Member& member, size_t place, size_t fixed, bool has_variable) {
  const std::span<const Token> before(member.tokens, place);
  const Token token = member.tokens[place];
  const Token* const next = place + 1 < member.size ? &member.tokens[place + 1] : nullptr;
  if (token.is_assigned) return kFew;
  if (fixed < 2) return kMany;
  if (has_variable && fixed > 2) return kFew;
  // A label says what the variable behind it is.
  if (token.has_colon && next != nullptr && next->varies()) return kMany;
  // The first word mostly says what happened, unless the second does.
  if (token.opens_clause || std::ranges::all_of(before, &Token::varies)) {
    return next != nullptr && !next->varies() && next->kind == Kind::outcome ? kSeveral : kMany;
  }
  return fixed == 2 ? kFew + 1 : kFew;
}

class Merger {
 public:
  Merger(Group members, Budget& budget) : members_(members), known_values_(budget, Sample::kMostTokens) {}

  // One merge can make way for another. The rounds are bounded, since a long chain of those is no real log.
  void run() {
    constexpr int kMostRounds = 4;
    for (int round = 0; round < kMostRounds && std::exchange(has_merged_, false); ++round) {
      merge_single_places();
      for_each_group(members_, &Member::frame, [&](Group group) { merge_several_places(group); });
      if (has_merged_) list_known_values();
    }
  }

 private:
  static uint32_t value_hash(const Member& member, size_t place) {
    const uint64_t previous = place == 0 ? 0 : member.tokens[place - 1].identity();
    return static_cast<uint32_t>(hash_term(member.tokens[place].spelling, previous));
  }

  void list_known_values() {
    known_values_.truncate(0);
    for (const Member& member : members_) {
      for (size_t place = 0; place < member.size; ++place) {
        if (member.tokens[place].is_merged) known_values_.push_back(value_hash(member, place));
      }
    }
    std::ranges::sort(known_values_.all());
  }

  Variety variety_at(Group group, size_t place) const {
    Variety variety;
    for_each_group(group, identity_at(place), [&](Group alike) {
      Kind kind = Kind::variable;
      for (const Member& member : alike) {
        if (!member.tokens[place].varies()) kind = std::max(kind, member.tokens[place].kind);
      }
      const bool is_known =
          kind == Kind::plain && std::ranges::any_of(alike, [&](const Member& member) {
            return std::ranges::binary_search(known_values_.all(), value_hash(member, place));
          });
      ++variety.tokens;
      variety.has_variable |= kind == Kind::variable;
      variety.names += kind < Kind::outcome ? 1 : 0;
      variety.evidence += is_known ? kEvidenceOfKnownValue : kEvidence[static_cast<size_t>(kind)];
    });
    return variety;
  }

  bool is_variable(Group group, size_t place, const Variety& variety, size_t fixed, int least = 0) const {
    int need = least;
    for (const Member& member : group) {
      if (!member.tokens[place].varies()) {
        need = std::max(need, evidence_needed(member, place, fixed, variety.has_variable));
      }
    }
    return fixed != 0 && variety.reaches(need);
  }

  void merge_place(Group group, size_t place) {
    for (Member& member : group) {
      Token& token = member.tokens[place];
      if (token.varies()) continue;
      member.hash += hash_term(0, place) - hash_term(token.spelling, place);
      token.is_merged = true;
    }
    has_merged_ = true;
  }

  // Sentences that are the same but for one place.
  void merge_single_places() {
    Group reaching = members_;
    for (size_t place = 0; !reaching.empty(); ++place) {
      reaching = std::ranges::partition(reaching, [&](const Member& member) { return member.size <= place; });
      const auto the_rest = [&](const Member& member) {
        return member.hash - hash_term(member.tokens[place].identity(), place);
      };
      for_each_group(reaching, the_rest, [&](Group group) {
        if (!differs_at(group, place)) return;
        size_t fixed = 0;
        for (size_t i = 0; i < group[0].size; ++i) {
          fixed += i != place && !group[0].tokens[i].varies() ? 1 : 0;
        }
        if (is_variable(group, place, variety_at(group, place), fixed)) merge_place(group, place);
      });
    }
  }

  // Where the members of a group differ.
  struct Differences {
    explicit Differences(Group group) {
      size_t in_a_row = 0;
      for (size_t place = 0; place < group[0].size; ++place) {
        places[place] = differs_at(group, place);
        if (places[place]) {
          has_phrase |= ++in_a_row > 1;
        } else if (!group[0].tokens[place].varies()) {
          ++fixed;
          in_a_row = 0;
        }
      }
      ends_in_phrase = in_a_row > 1;
    }

    // Several words that differ in a row are more often another message than several variables.
    int least_evidence() const {
      if (fixed <= places.count() || ends_in_phrase) return kFlood;
      return has_phrase ? kMany : 0;
    }

    Mask places;
    size_t fixed = 0;
    bool has_phrase = false;
    bool ends_in_phrase = false;
  };

  // Words that vary together, such as a user and a city, leave no two sentences that differ in one place. So
  // sentences of one frame are merged if each place where they differ is a variable. Otherwise they are split
  // by the place that looks most like a constant.
  void merge_several_places(Group group) {
    const Differences differences(group);
    if (differences.places.count() < 2) return;
    const size_t size = group[0].size;
    size_t split = size;
    int fewest = 0;
    for (size_t place = 0; place < size; ++place) {
      if (!differences.places[place]) continue;
      const Variety variety = variety_at(group, place);
      if (split != size && variety.tokens >= fewest) continue;
      if (is_variable(group, place, variety, differences.fixed, differences.least_evidence())) continue;
      split = place;
      fewest = variety.tokens;
    }
    if (split != size) {
      return for_each_group(group, identity_at(split), [&](Group part) { merge_several_places(part); });
    }
    for (size_t place = 0; place < size; ++place) {
      if (differences.places[place]) merge_place(group, place);
    }
  }

  Group members_;
  BoundedVector<uint32_t> known_values_;
  bool has_merged_ = true;
};

}  // namespace

void merge(std::span<Sample::Member> members, Budget& budget) { Merger(members, budget).run(); }

}  // namespace tallyho::patterns
