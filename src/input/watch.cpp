#include "input/watch.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/fail.hpp"
#include "os/machine.hpp"

namespace tallyho::input {
namespace {

using namespace std::chrono_literals;

// How long a file that was rotated away may be quiet before it is given up.
constexpr auto kLinger = 60s;

auto change_time(const struct stat& status) {
  return std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

// Without O_NONBLOCK, a named pipe would wait here for its writer.
std::optional<os::File> open_if_possible(os::System& system, const std::string& path) {
  const int descriptor = system.open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
  if (descriptor < 0) return std::nullopt;
  return os::File(system, descriptor, path);
}

size_t files_to_keep_open(size_t names) {
  // Standard streams, the temporary file, inotify, the file being read, and some for the caller and for libc.
  constexpr size_t kOthers = 10;
  constexpr size_t kSpare = 4;
  return std::min(std::max(os::descriptor_limit(), kOthers + 1) - kOthers, 2 * names + kSpare);
}

}  // namespace

Watch::Watch(const InputList& inputs, const ReadPlan& plan, Note note, Budget& budget, Monitor& monitor)
    : inputs_(inputs),
      plan_(plan),
      note_(std::move(note)),
      budget_(budget),
      monitor_(monitor),
      notifier_(inputs, budget.system()),
      most_open_(files_to_keep_open(inputs.size())),
      names_(inputs.size()) {}

bool Watch::ended() const {
  return files_.empty() && std::ranges::count(names_, Name::State::finished, &Name::state) == ssize(names_);
}

void Watch::look_at_names() {
  for (Followed& followed : files_) followed.is_named = followed.tail->raw().is_pipe();
  for (size_t name = 0; name < names_.size(); ++name) {
    if (names_[name].state != Name::State::finished) look_at(name);
  }
  for (const Notifier::Move& move : notifier_.take_moves()) recover(move);
}

Watch::Followed* Watch::find(size_t name, const struct stat& status) {
  const auto found = std::ranges::find_if(files_, [&](const Followed& followed) {
    const bool is_baseline = inputs_[name].baseline || inputs_[followed.name].baseline;
    return is_baseline ? followed.name == name : os::is_same_file(followed.status, status);
  });
  return found == files_.end() ? nullptr : &*found;
}

// Finds a file that had its name only between two looks.
void Watch::recover(const Notifier::Move& move) {
  if (names_[move.input].state == Name::State::finished) return;
  std::optional<os::File> file = open_if_possible(budget_.system(), move.path);
  if (file && find(move.input, file->status()) == nullptr) add(move.input, std::move(*file), false);
}

void Watch::look_at(size_t name) {
  const Input input = inputs_[name];
  struct stat status {};
  if ((input.path == "-" ? fstat(STDIN_FILENO, &status) : stat(input.path.c_str(), &status)) != 0) {
    return miss(name);
  }
  Followed* const known = find(name, status);
  if (known == nullptr) {
    if (std::optional<os::File> file = open(name)) add(name, std::move(*file), true);
    return;
  }
  known->has_changed |=
      status.st_size != known->status.st_size || change_time(status) != change_time(known->status);
  known->status = status;
  known->name = name;
  known->is_named = true;
  known->last_active = Clock::now();
  names_[name].state = known->tail->raw().is_pipe() ? Name::State::finished : Name::State::present;
}

std::optional<os::File> Watch::open(size_t name) {
  const std::string path = inputs_[name].path;
  if (path == "-") {
    if (names_[name].files != 0) lseek(STDIN_FILENO, 0, SEEK_SET);
    return os::File::open(budget_.system(), path);
  }
  std::optional<os::File> file = open_if_possible(budget_.system(), path);
  if (!file) miss(name);
  return file;
}

// A name that is absent for the instant of a rotation is not worth a word.
void Watch::miss(size_t name) {
  const Input input = inputs_[name];
  const Name::State before = std::exchange(names_[name].state, Name::State::absent);
  const bool at_start = before == Name::State::fresh;
  if (input.baseline || (at_start && errno != ENOENT)) os::fail_with_errno("open", name_of(input));
  if (errno != ENOENT ? !std::exchange(names_[name].was_refused, true) : at_start) {
    note_(concat("cannot open ", name_of(input), ": ", std::generic_category().message(errno),
                 "; waiting for it"));
  }
}

void Watch::add(size_t name, os::File file, bool is_named) {
  const struct stat status = file.status();

  const size_t earlier = names_[name].files++;
  auto tail = std::make_unique<Tail>(std::move(file), inputs_[name], name + earlier * names_.size(),
                                     earlier != 0, plan_, budget_, monitor_);
  if (is_named) {
    names_[name] = {tail->raw().is_pipe() ? Name::State::finished : Name::State::present, earlier + 1};
  }
  const int subscription = tail->is_finite() ? -1 : notifier_.subscribe(*tail->raw().file());
  files_.push_back({std::move(tail), status, name, is_named, true, subscription, Clock::now()});
  keep_within_descriptors();
}

// The file that has been quiet for longest is closed. It is opened again by its name when it changes.
void Watch::keep_within_descriptors() {
  size_t open = 0;
  Followed* quietest = nullptr;
  for (Followed& followed : files_) {
    if (followed.tail->raw().file() == nullptr) continue;
    ++open;
    if (followed.tail->raw().is_pipe() || (!followed.tail->is_dry() && !followed.is_named)) continue;
    if (quietest == nullptr || change_time(followed.status) < change_time(quietest->status)) {
      quietest = &followed;
    }
  }
  if (open > most_open_ && quietest != nullptr) quietest->tail->raw().close();
}

// Returns whether the file should be read now.
bool Watch::prepare(Followed& followed) {
  Tail& tail = *followed.tail;
  if (tail.raw().file() == nullptr && followed.is_named) {
    if (!followed.has_changed) return false;
    std::optional<os::File> file = open(followed.name);
    if (!file || !os::is_same_file(file->status(), followed.status)) return false;
    tail.raw().reopen(std::move(*file));
  }
  followed.has_changed = false;
  const bool has_news = tail.look();
  if (has_news) followed.last_active = Clock::now();
  const bool is_stale =
      names_[followed.name].state != Name::State::absent && Clock::now() - followed.last_active > kLinger;
  if (followed.is_named || (tail.raw().file() != nullptr && !is_stale)) return has_news;
  tail.give_up();
  return true;
}

void Watch::visit(const std::function<void(Tail&)>& read) {
  look_at_names();
  has_work_left_ = false;
  for (auto followed = files_.begin(); followed != files_.end();) {
    Tail& tail = *followed->tail;
    const bool reads = prepare(*followed);
    if (reads) read(tail);
    has_work_left_ |= reads && !tail.is_dry();
    if (tail.ended()) {
      if (tail.is_finite() && followed->is_named) names_[followed->name].state = Name::State::finished;
      notifier_.unsubscribe(followed->subscription);
      followed = files_.erase(followed);
    } else {
      if (reads) keep_within_descriptors();
      ++followed;
    }
  }
}

void Watch::wait(Clock::time_point deadline) {
  monitor_.advance(0);
  if (has_work_left_) return;
  std::vector<pollfd> sources{{notifier_.descriptor(), POLLIN, 0}};
  for (const Followed& followed : files_) {
    GrowingStream& raw = followed.tail->raw();
    if (raw.is_pipe()) sources.push_back({raw.file()->descriptor(), POLLIN, 0});
  }
  const auto time_left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  const auto longest = monitor_.may_stop() ? 50ms : 1000ms;
  const int timeout = static_cast<int>(std::clamp(time_left, 0ms, longest).count());
  if (poll(sources.data(), sources.size(), timeout) <= 0 || sources[0].revents == 0) return;

  // A busy log is read in batches, rather than line by line.
  constexpr int kBatchMilliseconds = 5;
  poll(sources.data() + 1, sources.size() - 1, kBatchMilliseconds);
}

}  // namespace tallyho::input
