#include "overview/sections.hpp"

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "overview/command_line.hpp"

namespace tallyho::overviews {
namespace {

std::string identity_of(const Topic& topic) {
  return concat(topic.title, '\n', command_for(topic.query), '\n');
}

std::string identity_of(const Outline& outline) {
  std::string identity = outline.format_name;
  for (const Topic& topic : outline.topics) {
    if (outline.has_open_fields && topic.kind == Topic::Kind::field) continue;
    identity += concat(identity_of(topic), topic.decimal_mark);
  }
  return identity;
}

}  // namespace

void Section::add(Order input, const Totals& more) {
  if (!more.first_problem.empty() && input < first_problem) {
    totals.first_problem.clear();
    first_problem = input;
  }
  totals.add(more);
}

Sections::Enrolment Sections::enrol(const input::Origin& origin, const Outline& outline) {
  constexpr size_t kPerFile = 192;  // A node of a map, and the copies in the result.
  charge_.resize(charge_.bytes() + kPerFile + 3 * origin.name.size());
  Enrolment enrolment{sections_[identity_of(outline)]};
  Section& section = enrolment.section;
  section.format = outline.format_name;
  section.files.emplace(origin.order(), origin.name);
  for (const Topic& topic : outline.topics) {
    const std::pair place(origin.order(), enrolment.ids.size());
    const auto [found, is_new] =
        section.topics.try_emplace(identity_of(topic), static_cast<TopicId>(tallies_.size()), place);
    Section::Member& member = found->second;
    if (is_new) {
      if (member.id != tallies_.size()) {
        fail("the inputs have too many different fields for an overview; name fewer");
      }
      tallies_.emplace_back(topic, charge_.budget());
    } else if (place < member.place) {
      member.place = place;
      tallies_[member.id].topic = topic;
    }
    enrolment.ids.push_back(member.id);
  }
  return enrolment;
}

std::vector<const Section*> Sections::in_order() const {
  std::vector<const Section*> all;
  for (const Section& section : sections_ | std::views::values) all.push_back(&section);
  std::ranges::sort(all, {}, [](const Section* section) {
    return std::pair(~section->totals.counted, section->files.begin()->first);
  });
  return all;
}

std::vector<Overview::Part> Sections::parts_of(const Section& section, std::string_view operands) {
  auto members = std::ranges::to<std::vector>(section.topics | std::views::values);
  std::ranges::sort(members, {}, [&](const Section::Member& member) {
    return std::pair(tallies_[member.id].topic.kind != Topic::Kind::times, member.place);
  });
  std::vector<Overview::Part> parts;
  for (const Section::Member& member : members) {
    std::ranges::move(tallies_[member.id].parts(section.totals.counted, operands), std::back_inserter(parts));
  }
  return parts;
}

}  // namespace tallyho::overviews
