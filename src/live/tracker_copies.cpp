// The part of FileTracker that tells copies of followed files from new files.
#include <algorithm>

#include "live/copies.hpp"
#include "live/tracker.hpp"

namespace tallyho::live {

void FileTracker::find_relatives(std::span<const size_t> names) {
  if (names.empty()) return;
  std::vector<std::string> paths;
  for (const Input& input : inputs_) paths.push_back(input.baseline ? "-" : input.path);
  for (const size_t name : names) {
    const std::optional<size_t> log = log_behind(paths[name], paths);
    names_[name].rotation_of = log;
    // Logs of one name in several folders may share the folder of their rotations.
    names_[name].family = std::hash<std::string_view>()(os::base_name(paths[log.value_or(name)]));
    if (!log) continue;
    names_[name].has_relatives = names_[*log].has_relatives = true;
    if (!names_[name].is_found) most_former_ += 2;
  }
}

// Whether a file that has appeared under `name` is not to be read, for now or at all.
bool FileTracker::defers(size_t name, const os::File& file) {
  Name& record = names_[name];
  const bool at_start = std::exchange(record.state, Name::State::present) == Name::State::fresh;
  const os::FileStatus status = file.status();
  if (!status.is_regular()) return false;
  if (status.size == 0) return record.rotation_of && !file.is_generated();
  if (at_start || file.is_generated()) return false;

  const Contents contents(file, plan_, budget_, monitor_);
  const bool is_compressed = contents.is_compressed();
  if (!record.deferred || record.deferred->inode != status.inode ||
      (is_compressed && record.deferred->size != status.size)) {
    record.deferred = {status.inode, status.size, Clock::now()};
  }
  return is_compressed ? defers_compressed(name, contents) : defers_text(name, contents);
}

// A possible copy is deferred rather than ignored: if the log is truncated next, its last lines are only in
// the copy. But two logs may start alike, so the wait lasts only as long as copying could take.
bool FileTracker::defers_text(size_t name, const Contents& text) {
  constexpr uint64_t kSlowCopyPerSecond = 10 * kMiB;
  const Name& record = names_[name];
  if (!may_be_copy(name, text.file())) return false;
  const std::chrono::seconds copying(text.file().status().size / kSlowCopyPerSecond);
  if (Clock::now() < record.deferred->since + kGracePeriod + copying) return true;
  const std::optional<Fingerprint> contents = text.fingerprint();
  const bool is_numbered = is_same_series(inputs_[name].path, inputs_[*record.rotation_of].path);
  if (!is_numbered || !contents || !adds_nothing(name, *contents)) return false;
  ignore_copy(name, text.file(), *contents);
  return true;
}

// A compressed file is written under its final name, so it has to be waited for. One that stays broken is
// read, so that the user gets the error.
bool FileTracker::defers_compressed(size_t name, const Contents& compressed) {
  const Clock::duration quiet = Clock::now() - names_[name].deferred->since;
  if (quiet < std::chrono::milliseconds(500)) return true;
  const std::optional<Fingerprint> contents = compressed.fingerprint();
  if (!contents) return quiet < kGracePeriod;
  if (!names_[name].rotation_of) return false;
  if (!adds_nothing(name, *contents)) {
    // The original is gone, and was read further than it was copied, or not as far.
    const Fingerprint* original = nullptr;
    for (const Fingerprint* const read : contents_read(name)) {
      if (!read->starts_like(*contents) || (original != nullptr && original->size() >= read->size())) {
        continue;
      }
      if (read->size() > contents->size() || compressed.fingerprint(read->size()) == *read) original = read;
    }
    if (original == nullptr) return false;
    if (original->size() < contents->size()) {
      tell_missed_bytes(compressed.file().name(), contents->size() - original->size());
    }
  }
  ignore_copy(name, compressed.file(), *contents);
  return true;
}

// Whether a file under `name` may be a copy of the followed log that this is named after.
bool FileTracker::may_be_copy(size_t name, const os::File& file) const {
  const std::optional<size_t> log = names_[name].rotation_of;
  if (!log || !file.status().is_regular()) return false;
  const Contents contents(file, plan_, budget_, monitor_);
  if (contents.is_compressed()) return true;
  const std::optional<Fingerprint> whole = contents.fingerprint();
  return copies_present_contents(file, inputs_[*log].path, budget_.system()) ||
         (whole && adds_nothing(name, *whole)) ||
         std::ranges::any_of(contents_read(name),
                             [&](const Fingerprint* read) { return read->resembles(file); });
}

// Whether all of `contents` was or will be read in another file of the family.
bool FileTracker::adds_nothing(size_t name, const Fingerprint& contents) const {
  const auto has_it = [&](const Followed& followed) {
    const GrowingStream& raw = followed.tail->raw();
    return names_[followed.name].family == names_[name].family && !raw.is_pipe() && raw.file() != nullptr &&
           contents.starts(*raw.file());
  };
  return std::ranges::any_of(files_, has_it) ||
         std::ranges::any_of(contents_read(name), [&](const Fingerprint* read) { return *read == contents; });
}

// What was read of each present and former file of the family.
std::vector<const Fingerprint*> FileTracker::contents_read(size_t name) const {
  std::vector<const Fingerprint*> all;
  const auto take = [&](size_t family, const Fingerprint& read) {
    if (family == names_[name].family && read.size() != 0) all.push_back(&read);
  };
  for (const Followed& followed : files_) {
    take(names_[followed.name].family, followed.tail->raw().bytes_read());
  }
  for (const FormerContents& former : former_) take(former.family, former.contents);
  return all;
}

void FileTracker::remember(size_t name, const Fingerprint& contents) {
  if (!names_[name].has_relatives || contents.size() == 0) return;
  if (former_.size() == most_former_) former_.pop_front();
  former_.push_back({names_[name].family, contents});
}

void FileTracker::ignore_copy(size_t name, const os::File& copy, const Fingerprint& contents) {
  finished_.add(copy.status());
  remember(name, contents);
  names_[name].settle(false);
}

void FileTracker::end_truncated(Followed& followed) {
  notifier_.inotify().unwatch(std::exchange(followed.watch, os::Inotify::kNoWatch));
  followed.status = {};
  followed.tail->raw().close();
  followed.tail->stop_following();
  if (!std::exchange(followed.is_named, false)) return;
  // The new contents are opened first, so that any copy that the search misses is a copy of those.
  look_at(followed.name);
  take_copies(followed);
}

void FileTracker::take_copies(Followed& truncated) {
  const auto is_new = [&](const os::FileStatus& status) {
    if (status.modified < truncated.first_modified || finished_.contains(status)) return false;
    // A copy may have been written over an older one that is followed.
    const Followed* const known = find(truncated.name, status);
    return known == nullptr || (known->tail->raw().look() && known->tail->raw().is_truncated());
  };
  const std::string log = inputs_[truncated.name].path;
  std::set<std::string> folders{os::folder_of(log)};
  for (size_t name = 0; name < names_.size(); ++name) {
    if (names_[name].rotation_of == truncated.name) folders.insert(os::folder_of(inputs_[name].path));
  }
  Copies copies = find_copies(log, folders, truncated.tail->raw().bytes_read(), is_new, budget_.system());
  for (const os::File& copy : copies.redundant) finished_.add(copy.status());
  if (copies.continuation) {
    truncated.status = copies.continuation->status();
    truncated.tail->raw().continue_in(std::move(*copies.continuation));
  }
  for (os::File& copy : copies.unseen) {
    const os::FileStatus status = copy.status();
    // A deferred file whose bytes were all read elsewhere is a copy from an earlier truncation.
    const auto defers_it = [&](const Name& name) {
      return name.deferred && name.deferred->inode == status.inode;
    };
    const bool is_earlier = std::ranges::any_of(names_, defers_it) &&
                            adds_nothing(truncated.name, Fingerprint(copy, status.size));
    if (status.modified >= start_time_ && !is_earlier) {
      add(truncated.name, std::move(copy), false).tail->stop_following();
    }
  }
}

}  // namespace tallyho::live
