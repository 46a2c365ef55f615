#include "input/omissions.hpp"

#include <array>
#include <utility>

#include "base/fail.hpp"

namespace tallyho::input {
namespace {

constexpr size_t kMostExamples = 3;

struct Wording {
  std::string_view one;
  std::string_view several;
};

// In the order of Omission.
constexpr auto kWordings = std::to_array<Wording>({
    {"file that is not text", "files that are not text"},
    {"file that lacks a field of the query", "files that lack a field of the query"},
    {"link in an archive", "links in archives"},
    {"archive, which cannot be followed", "archives, which cannot be followed"},
    {"folder or archive that is empty, or has only hidden files",
     "folders or archives that are empty, or have only hidden files"},
});

}  // namespace

Omissions::Omissions(std::span<const std::string> empty_folders) {
  for (const std::string& folder : empty_folders) add(Omission::empty, {.name = folder});
}

void Omissions::add(Omission omission, const Origin& origin, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  Group& group = groups_[omission];
  ++group.count;
  group.first.emplace(origin.order(), Example{origin.name, reason});
  if (group.first.size() > kMostExamples) group.first.erase(std::prev(group.first.end()));
}

void Omissions::pass_over(const Origin& origin, const Unsuitable& unsuitable) {
  if (!origin.optional) throw;
  add(unsuitable.omission(), origin, unsuitable.what());
}

std::vector<std::string> Omissions::take_notes() {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> notes;
  for (const auto& [omission, group] : std::exchange(groups_, {})) {
    const Wording& wording = kWordings[std::to_underlying(omission)];
    std::string note =
        concat("passed over ", group.count, ' ', group.count == 1 ? wording.one : wording.several);
    for (std::string_view separator = ": "; const auto& [place, example] : group.first) {
      note += concat(std::exchange(separator, ", "), example.name);
    }
    if (group.count > kMostExamples) note += concat(" and ", group.count - kMostExamples, " more");
    notes.push_back(std::move(note));
  }
  return notes;
}

void Omissions::fail_if_fields_lacked() const {
  const std::lock_guard lock(mutex_);
  const auto group = groups_.find(Omission::no_field);
  if (group != groups_.end()) fail(group->second.first.begin()->second.reason);
}

}  // namespace tallyho::input
