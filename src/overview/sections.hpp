// Sorts the inputs into sections. Those whose outlines ask the same are counted together.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "input/origin.hpp"
#include "overview/tally.hpp"
#include "overview/topic_counts.hpp"

namespace tallyho::overviews {

// Nothing in it depends on the order in which threads reach the inputs.
struct Section {
  using Order = std::pair<size_t, size_t>;  // As Origin::order().

  struct Member {
    TopicId id;
    std::pair<Order, size_t> place;  // The first input that has the topic, and its place in that outline.
  };

  void add(Order input, const Totals& more);

  std::string format;
  std::map<Order, std::string> files;
  std::map<std::string, Member> topics;
  Totals totals;
  Order first_problem{SIZE_MAX, 0};
};

class Sections {
 public:
  explicit Sections(Budget& budget) : charge_(budget, 0) {}

  struct Enrolment {
    Section& section;
    std::vector<TopicId> ids;  // One for each of the outline's topics.
  };
  Enrolment enrol(const input::Origin& origin, const Outline& outline);

  // By TopicId.
  std::deque<Tally>& tallies() { return tallies_; }
  // The one with the most records first.
  std::vector<const Section*> in_order() const;
  // The histogram first, and then as the outlines have them.
  std::vector<Overview::Part> parts_of(const Section& section, std::string_view operands);

 private:
  Charge charge_;
  std::map<std::string, Section> sections_;
  std::deque<Tally> tallies_;
};

}  // namespace tallyho::overviews
