// Finds the words that vary: where enough sentences differ in nothing else, such a word is a variable too.
// The result depends only on the set of sentences.
#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "patterns/sample.hpp"

namespace tallyho::patterns {

// Sets `is_merged` of those words, and so changes the hashes. Members of one pattern then have the same hash.
void merge(std::span<Sample::Member> members, Budget& budget);

// Calls `visit` with each group of members that have the same `key`, which it may reorder.
void for_each_group(std::span<Sample::Member> members, const auto& key, const auto& visit) {
  for (Sample::Member& member : members) member.order = std::invoke(key, member);
  std::ranges::sort(members, {}, &Sample::Member::order);
  while (!members.empty()) {
    size_t size = 1;
    while (size < members.size() && members[size].order == members[0].order) ++size;
    visit(members.first(size));
    members = members.subspan(size);
  }
}

}  // namespace tallyho::patterns
