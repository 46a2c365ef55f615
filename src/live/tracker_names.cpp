// The part of FileTracker that keeps the names, which come and go in a followed folder.
#include <algorithm>

#include "base/fail.hpp"
#include "input/folder_walk.hpp"
#include "live/tracker.hpp"

namespace tallyho::live {
namespace {

bool is_standard_output(const std::string& path) {
  const std::optional<os::FileStatus> status = os::status_of(path);
  return status && std::ranges::any_of(std::array{"/dev/stdout", "/dev/stderr"}, [&](const char* stream) {
           const std::optional<os::FileStatus> output = os::status_of(stream);
           return output && os::is_same_file(*output, *status);
         });
}

}  // namespace

size_t FileTracker::add_name(const Input& input, Name record) {
  if (vacant_names_.empty()) {
    vacant_names_.push_back(names_.size());
    names_.emplace_back();
    inputs_.emplace_back();
    finished_.make_room_for(2);
    if (record.is_found) most_former_ += 2;
  }
  const size_t name = vacant_names_.back();
  vacant_names_.pop_back();
  names_[name] = record;
  inputs_[name] = input;
  notifier_.watch(name);
  return name;
}

// Its rotations may appear at any time, so it counts as having relatives.
size_t FileTracker::add_found_name(const Input& file, Name::State state) {
  if (is_standard_output(file.path)) {
    note_(concat("passed over ", input::name_of(file), ", to which this process writes"));
    state = Name::State::finished;
  }
  const size_t name = add_name(file, {.state = state, .is_found = true, .has_relatives = true});
  found_paths_.insert(inputs_[name].path);
  return name;
}

void FileTracker::search_folders() {
  const Clock::time_point begun = Clock::now();
  if (folders_.empty() || begun < next_search_) return;
  std::vector<size_t> added;
  for (const Input& folder : folders_) {
    input::walk_folder(folder, budget_, [&](const Input& file) {
      if (found_paths_.contains(file.path)) return;
      if (!vacant_names_.empty() || names_.size() < most_names_) {
        added.push_back(add_found_name(file, Name::State::absent));
      } else if (!std::exchange(lacks_names_, true)) {
        note_(concat(input::name_of(file),
                     " is one file too many for --memory; new files wait until others "
                     "are removed, so the counts may fall short"));
      }
    });
  }
  find_relatives(added);
  vacate_names();
  // However large the folders are, this takes a tenth of the time at most.
  next_search_ = begun + 10 * (Clock::now() - begun);
}

// Frees the places of names that are gone, unless they still explain a file or a rotation.
void FileTracker::vacate_names() {
  std::vector<bool> is_used(names_.size());
  for (const Followed& followed : files_) is_used[followed.name] = true;
  for (const Name& record : names_) {
    if (record.rotation_of) is_used[*record.rotation_of] = true;
  }
  for (size_t name = 0; name < names_.size(); ++name) {
    if (is_used[name] || !names_[name].is_gone) continue;
    found_paths_.erase(inputs_[name].path);
    names_[name] = {.state = Name::State::finished};
    inputs_[name] = {"-"};  // No file is named after that.
    notifier_.watch(name);
    vacant_names_.push_back(name);
  }
}

}  // namespace tallyho::live
