// The part of FileTracker that finds which file each name stands for, as files appear and are renamed.
#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/fail.hpp"
#include "live/tracker.hpp"

namespace tallyho::live {

void FileTracker::Name::settle(bool is_pipe) {
  state = is_pipe ? State::finished : State::present;
  was_refused = false;
  deferred.reset();
}

void FileTracker::look_at_names() {
  search_folders();
  for (Followed& followed : files_) followed.is_named = followed.tail->raw().is_pipe();
  for (size_t name = 0; name < names_.size(); ++name) {
    if (names_[name].state != Name::State::finished) look_at(name);
  }
  for (const Notifier::Move& move : notifier_.take_moves()) trace(move);
  tell_missed_files();
}

void FileTracker::keep_up() {
  const Clock::time_point begun = Clock::now();
  if (begun < next_keep_up_) return;
  look_at_names();
  // However many names there are, this takes a tenth of the time at most.
  next_keep_up_ = begun + 10 * (Clock::now() - begun);
}

// A file counts as missed only at the second check that does not find it, as it may be in mid-rename.
void FileTracker::tell_missed_files() {
  if (notifier_.take_overflow()) {
    note_("too much changed at once to keep track; rotated files may have been missed");
  }
  for (size_t index = 0; index < names_.size(); ++index) {
    Name& name = names_[index];
    name.unopened = std::max(name.unopened + static_cast<int>(notifier_.take_creations(index)), 0);
    if (name.rotation_of || name.state == Name::State::finished) name.unopened = 0;
    const int gone = std::max(name.unopened - (name.deferred || name.was_refused ? 1 : 0), 0);
    const int missed = std::min(gone, name.overdue);
    name.unopened -= missed;
    name.overdue = gone - missed;
    has_work_left_ |= name.overdue != 0;
    if (missed == 0) continue;
    note_(concat(input::name_of(inputs_[index]), ": missed ", missed,
                 missed == 1 ? " file that was" : " files that were",
                 " rotated away before being read; the counts may fall short"));
  }
}

FileTracker::Followed* FileTracker::find(size_t name, const os::FileStatus& status) {
  const auto found = std::ranges::find_if(files_, [&](const Followed& followed) {
    const bool is_baseline = inputs_[name].baseline || followed.tail->is_baseline();
    return is_baseline ? followed.name == name : os::is_same_file(followed.status, status);
  });
  return found == files_.end() ? nullptr : &*found;
}

void FileTracker::look_at(size_t name) {
  const std::optional<os::FileStatus> status = os::status_of(inputs_[name].path);
  if (!status) return report_absent(name);
  names_[name].is_gone = false;
  const std::optional<ReadOnce> read_once = names_[name].read_once;
  if (Followed* const known = find(name, *status)) {
    known->has_changed |= status->size != known->status.size || status->modified != known->status.modified;
    known->status = *status;
    known->name = name;
    known->is_named = true;
    known->last_active = Clock::now();
    names_[name].settle(known->tail->raw().is_pipe());
  } else if (finished_.contains(*status) || (read_once && read_once->has_become(*status))) {
    names_[name].settle(false);
  } else if (std::optional<os::File> file = open(name)) {
    // A rotation between the two calls is left to the next check.
    const bool is_settled = os::is_same_file(file->status(), *status);
    has_work_left_ |= !is_settled;
    if (is_settled && !defers(name, *file)) add(name, std::move(*file), true);
  }
}

// Notes a renamed file's new path, and adds a file that was created and renamed between two checks.
void FileTracker::trace(const Notifier::Move& move) {
  if (names_[move.input].state == Name::State::finished) return;
  std::optional<os::File> file = os::File::try_open(budget_.system(), move.path, os::OpenMode::nonblocking);
  if (!file) return;
  const os::FileStatus status = file->status();
  Followed* followed = find(move.input, status);
  if (followed == nullptr && !finished_.contains(status) && !may_be_copy(move.input, *file)) {
    followed = &add(move.input, std::move(*file), false);
  }
  if (followed != nullptr) followed->moved_to = move.path;
}

std::optional<os::File> FileTracker::open(size_t name) {
  const std::string& path = inputs_[name].path;
  std::optional<os::File> file = os::File::try_open(budget_.system(), path, os::OpenMode::nonblocking);
  if (!file) report_absent(name);
  if (file && path == "-" && names_[name].had_a_file) file->seek(0);
  return file;
}

// Explains errno. A missing file is reported only at the start, since every rotation removes the name
// briefly.
void FileTracker::report_absent(size_t name) {
  const int reason = errno;
  const Input& input = inputs_[name];
  const bool at_start = std::exchange(names_[name].state, Name::State::absent) == Name::State::fresh;
  names_[name].deferred.reset();
  names_[name].read_once.reset();
  names_[name].is_gone = names_[name].is_found && (reason == ENOENT || reason == ENOTDIR);
  if (names_[name].is_gone) return;
  const auto message = [&] {
    return concat("cannot open ", input::name_of(input), ": ", std::generic_category().message(reason));
  };
  if (input.baseline || (at_start && reason != ENOENT)) fail(message());
  if (reason == ENOENT ? at_start : !std::exchange(names_[name].was_refused, true)) {
    note_(message() + "; waiting for it");
  }
}

FileTracker::Followed& FileTracker::add(size_t name, os::File file, bool is_named) {
  const os::FileStatus status = file.status();
  const bool is_successor = std::exchange(names_[name].had_a_file, true);
  names_[name].read_once.reset();
  auto tail = std::make_unique<Tail>(std::move(file), inputs_[name], name, files_added_++, is_successor,
                                     plan_, budget_, monitor_);
  --names_[names_[name].rotation_of.value_or(name)].unopened;
  if (is_named) names_[name].settle(tail->raw().is_pipe());
  const int watch =
      tail->is_finite() ? os::Inotify::kNoWatch : notifier_.inotify().watch_file(*tail->raw().file());
  files_.push_back(
      {.tail = std::move(tail), .status = status, .name = name, .is_named = is_named, .watch = watch});
  has_work_left_ = true;
  keep_within_descriptors();
  return files_.back();
}

}  // namespace tallyho::live
