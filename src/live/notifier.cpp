#include "live/notifier.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tallyho::live {
namespace {

using EventType = os::Inotify::Event::Type;

std::string sibling(const std::string& path, std::string_view name) {
  return concat(os::folder_of(path), name);
}

}  // namespace

void Notifier::watch(size_t input) {
  directories_.resize(inputs_.size(), os::Inotify::kNoWatch);
  creations_.resize(inputs_.size());
  const Input& named = inputs_[input];
  directories_[input] = named.path == "-" || named.baseline ? os::Inotify::kNoWatch
                                                            : inotify_.watch_folder(sibling(named.path, "."));
  creations_[input] = 0;
}

std::vector<Notifier::Move> Notifier::take_moves() {
  // Moves are kept for one more call, since a file may be renamed again before the caller has opened it.
  std::erase_if(moves_, [](const Move& move) { return !move.is_recent; });
  for (Move& move : moves_) move.is_recent = false;
  inotify_.read([&](const os::Inotify::Event& event) {
    if (event.type == EventType::moved_from || event.type == EventType::moved_to) trace(event);
    for (size_t input = 0; event.type == EventType::created && input < inputs_.size(); ++input) {
      if (is_input(input, event)) ++creations_[input];
    }
    has_overflowed_ |= event.type == EventType::overflow;
  });
  std::vector<Move> recent;
  std::ranges::copy_if(moves_, std::back_inserter(recent),
                       [](const Move& move) { return move.is_recent && !move.path.empty(); });
  return recent;
}

// Between its two events, a move has no path.
void Notifier::trace(const os::Inotify::Event& event) {
  const bool leaves = event.type == EventType::moved_from;
  for (Move& move : moves_) {
    if (directories_[move.input] != event.watch) continue;
    const std::string path = sibling(inputs_[move.input].path, event.name);
    if (leaves && move.path == path) move = {move.input, "", event.cookie};
    if (!leaves && move.cookie == event.cookie) move = {move.input, path};
  }
  for (size_t input = 0; leaves && input < inputs_.size(); ++input) {
    if (is_input(input, event)) moves_.push_back({input, "", event.cookie});
  }
}

bool Notifier::is_input(size_t input, const os::Inotify::Event& event) const {
  return directories_[input] == event.watch && os::base_name(inputs_[input].path) == event.name;
}

}  // namespace tallyho::live
