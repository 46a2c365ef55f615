#include "live/tracker.hpp"

#include <algorithm>
#include <ranges>

#include "base/fail.hpp"
#include "input/folder_walk.hpp"
#include "os/machine.hpp"

namespace tallyho::live {
namespace {

using namespace std::chrono_literals;

// Finished files are remembered while they have a name, and this many besides.
constexpr size_t kUnnamedFinished = 32;

// Former contents remembered beyond two for each name that may hold a copy.
constexpr size_t kSpareFormer = 16;

// Files kept open beyond two for each name.
constexpr size_t kSpareDescriptors = 4;

size_t most_open_files() {
  // Standard streams, the temporary file, inotify, the file being read, and some for the caller and for libc.
  constexpr size_t kOthers = 10;
  return std::max(os::descriptor_limit(), kOthers + 1) - kOthers;
}

}  // namespace

FileTracker::FileTracker(const InputList& inputs, size_t most_names, const input::ReadPlan& plan, Note note,
                         Budget& budget, Monitor& monitor)
    : most_names_(most_names),
      plan_(plan),
      note_(std::move(note)),
      budget_(budget),
      monitor_(monitor),
      notifier_(inputs_, budget.system()),
      most_open_(most_open_files()),
      finished_(kUnnamedFinished),
      most_former_(kSpareFormer) {
  for (const Input& input : inputs) {
    if (!os::status_of(input.path).value_or(os::FileStatus{}).is_folder()) {
      add_name(input, {});
      continue;
    }
    if (!input.baseline) folders_.push_back(input);
    input::walk_folder(input, budget, [&](const Input& file) {
      input.baseline ? add_name(file, {}) : add_found_name(file, Name::State::fresh);
    });
  }
  find_relatives(std::views::iota(0UZ, names_.size()) | std::ranges::to<std::vector>());
}

// If a file is still empty but its time has changed, lines were written and truncated between two checks.
bool FileTracker::Followed::was_truncated() const {
  const bool is_empty = !tail->raw().is_pipe() && status.is_regular() && status.size == 0 &&
                        tail->raw().bytes_read().size() == 0;
  return tail->raw().is_truncated() || (is_empty && status.modified != first_modified);
}

bool FileTracker::ended() const {
  return folders_.empty() && files_.empty() &&
         std::ranges::count(names_, Name::State::finished, &Name::state) == ssize(names_);
}

// The file that has been quiet for longest is closed. It is opened again when it changes. One with
// unread lines might be deleted meanwhile, so it stays open as long as there are descriptors at all.
void FileTracker::keep_within_descriptors() {
  const auto is_open = [](const Followed& followed) { return followed.tail->raw().file() != nullptr; };
  const auto open = static_cast<size_t>(std::ranges::count_if(files_, is_open));
  if (open <= std::min(most_open_, 2 * names_.size() + kSpareDescriptors)) return;
  const bool must_close = open > most_open_;
  Followed* quietest = nullptr;
  for (Followed& followed : files_) {
    if (!is_open(followed) || followed.tail->raw().is_pipe() || followed.tail.get() == being_read_) continue;
    if (!followed.tail->is_caught_up() && !(followed.is_named && must_close)) continue;
    if (quietest == nullptr || followed.status.modified < quietest->status.modified) {
      quietest = &followed;
    }
  }
  if (quietest == nullptr) return;
  const bool has_news = quietest->tail->look();
  quietest->has_changed |= has_news;
  if (must_close || !has_news) quietest->tail->raw().close();
}

bool FileTracker::reopen(Followed& followed) {
  std::optional<os::File> file =
      followed.is_named ? open(followed.name)
                        : os::File::try_open(budget_.system(), followed.moved_to, os::OpenMode::nonblocking);
  if (!file || !os::is_same_file(file->status(), followed.status)) return false;
  followed.tail->raw().continue_in(std::move(*file));
  return true;
}

// Returns whether the file should be read now.
bool FileTracker::prepare(Followed& followed) {
  Tail& tail = *followed.tail;
  const bool may_have_news = followed.has_changed || !followed.is_named || tail.raw().is_truncated();
  const bool is_open = tail.raw().file() != nullptr || (may_have_news && reopen(followed));
  if (!is_open && followed.is_named) return false;
  followed.has_changed = false;
  const bool has_news = tail.look();
  if (has_news) followed.last_active = Clock::now();
  if (followed.was_truncated()) {
    end_truncated(followed);
    return true;
  }
  // A name that was given may be the only one, so its file is kept until there is another.
  const Name& name = names_[followed.name];
  const bool is_stale = (name.state != Name::State::absent || name.is_found) &&
                        Clock::now() - followed.last_active > kGracePeriod;
  if (followed.is_named || (is_open && !is_stale)) return has_news;
  if (is_open) followed.status = tail.raw().file()->status();
  tail.stop_following();
  return true;
}

void FileTracker::visit(const std::function<void(Tail&)>& read) {
  has_work_left_ = false;
  look_at_names();
  // Files that appear meanwhile wait for the next visit, so that this one ends however fast they come.
  auto followed = files_.begin();
  input::Omissions omissions;
  for (size_t left = files_.size(); left != 0; --left) {
    Tail& tail = *followed->tail;
    const bool reads = prepare(*followed);
    being_read_ = &tail;
    if (reads) read(tail);
    being_read_ = nullptr;
    has_work_left_ |= reads && (!tail.is_caught_up() || tail.raw().is_truncated());
    if (tail.omission()) omissions.add(*tail.omission(), tail.origin());
    if (tail.ended()) {
      retire(*followed);
      followed = files_.erase(followed);
    } else {
      if (reads) keep_within_descriptors();
      ++followed;
    }
  }
  std::ranges::for_each(omissions.take_notes(), note_);
}

void FileTracker::retire(const Followed& followed) {
  Tail& tail = *followed.tail;
  if (Name& name = names_[followed.name]; tail.is_finite() && followed.is_named) {
    if (name.is_found) {
      name.read_once = {followed.status.inode, followed.status.size};
    } else {
      name.state = Name::State::finished;
    }
  }
  notifier_.inotify().unwatch(followed.watch);
  if (tail.is_baseline()) return;
  finished_.add(followed.status);
  if (tail.is_finite()) return;
  remember(followed.name, tail.raw().bytes_read());
  if (tail.raw().unread() != 0) tell_missed_bytes(tail.name(), tail.raw().unread());
}

void FileTracker::tell_missed_bytes(const std::string& name, uint64_t size) const {
  note_(concat(name, ": missed ", size, size == 1 ? " byte that was" : " bytes that were",
               " rotated away before being read; the counts fall short"));
}

void FileTracker::wait(Clock::time_point deadline) {
  monitor_.advance(0);
  if (has_work_left_) return;
  std::vector<const os::File*> awaited{&notifier_.inotify().queue()};
  for (const Followed& followed : files_) {
    GrowingStream& raw = followed.tail->raw();
    if (raw.is_pipe()) awaited.push_back(raw.file());
  }
  const auto time_left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  const auto longest = monitor_.may_stop() ? Monitor::kLongestWait : 1000ms;
  if (os::wait_until_readable(awaited, std::clamp(time_left, 0ms, longest)) != 0U) return;

  // A file has changed. A short pause, which only a pipe ends, lets a busy log be read in batches of lines.
  os::wait_until_readable(std::span(awaited).subspan(1), 5ms);
}

}  // namespace tallyho::live
