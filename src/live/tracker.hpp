// Keeps track of which files the followed names stand for.
//
// A file is identified by its inode, so it is read once however it is renamed. One that has lost its name is
// still read until it has been quiet for a while, since its writer may still have it open. One that is
// truncated is read to its end in a copy, if there is one, and its new contents are another file. A copy of
// what was read, compressed or not, is recognised by its contents. The files of a folder become
// names as they appear.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <set>
#include <vector>

#include "live/contents.hpp"
#include "live/finished_files.hpp"
#include "live/notifier.hpp"
#include "live/tail.hpp"

namespace tallyho::live {

class FileTracker {
 public:
  using Clock = std::chrono::steady_clock;
  using Note = std::function<void(const std::string&)>;

  // What it takes from malloc for each name, with the layout of its file.
  static constexpr size_t kMemoryPerName = 2176;

  // Files that appear in folders are followed as long as there are no more than `most_names`.
  FileTracker(const InputList& inputs, size_t most_names, const input::ReadPlan& plan, Note note,
              Budget& budget, Monitor& monitor);

  // Calls `read` with each tail that has something new, oldest first.
  void visit(const std::function<void(Tail&)>& read);
  // Opens the files that have appeared, so that none is rotated away during a long read. Call it from `read`.
  void keep_up();
  // Returns at `deadline`, or sooner if there may be something new.
  void wait(Clock::time_point deadline);
  bool ended() const;
  // The input behind Origin::index.
  const Input& input(size_t name) const { return inputs_[name]; }

 private:
  // How long a file that was rotated away may be quiet before it is closed for good.
  static constexpr std::chrono::seconds kGracePeriod{60};

  // A file that is not read yet, as it may be a copy or an unfinished compressed file.
  struct Deferred {
    uint64_t inode = 0;
    uint64_t size = 0;
    Clock::time_point since;
  };

  // A file that was compressed or passed over, and so is not read again if it grows.
  struct ReadOnce {
    uint64_t inode = 0;
    uint64_t size = 0;

    bool has_become(const os::FileStatus& status) const {
      return status.inode == inode && status.size >= size;
    }
  };

  struct Name {
    enum class State : uint8_t { fresh, present, absent, finished } state = State::fresh;
    bool is_found = false;  // In a followed folder.
    bool is_gone = false;   // From that folder.
    bool had_a_file = false;
    bool was_refused = false;
    bool has_relatives = false;         // It is a rotation of another name, or has one.
    std::optional<size_t> rotation_of;  // The name of the log that is rotated to this one.
    size_t family = 0;                  // The same for a log and its rotations.
    std::optional<Deferred> deferred;
    std::optional<ReadOnce> read_once;  // Only a found name has it, as any other is then finished.
    int unopened = 0;                   // Files that were created under it, less those that were opened.
    int overdue = 0;                    // How many of those were unopened at the previous check too.

    // Notes that its present file is being read, or need not be.
    void settle(bool is_pipe);
  };

  struct Followed {
    std::unique_ptr<Tail> tail;
    os::FileStatus status;  // When it was last seen under a name.
    size_t name = 0;        // The index of its latest name.
    bool is_named = true;
    bool has_changed = true;  // Since the previous check.
    int watch = os::Inotify::kNoWatch;
    Clock::time_point last_active = Clock::now();   // When it last grew, or was last seen under its name.
    os::FileTime first_modified = status.modified;  // As it was when opened. No copy is older.
    std::string moved_to;

    bool was_truncated() const;
  };

  // Contents that were read to their end, and may come back as a copy.
  struct FormerContents {
    size_t family = 0;
    Fingerprint contents;
  };

  // Which names there are, in tracker_names.cpp.
  size_t add_name(const Input& input, Name record);
  size_t add_found_name(const Input& file, Name::State state);
  void search_folders();
  void vacate_names();

  // Which file each name stands for, in tracker_rotation.cpp.
  void look_at_names();
  void look_at(size_t name);
  void trace(const Notifier::Move& move);
  Followed* find(size_t name, const os::FileStatus& status);
  Followed& add(size_t name, os::File file, bool is_named);
  std::optional<os::File> open(size_t name);
  void report_absent(size_t name);
  void tell_missed_files();
  void tell_missed_bytes(const std::string& name, uint64_t size) const;
  void retire(const Followed& followed);

  // Copies and truncation, in tracker_copies.cpp.
  void find_relatives(std::span<const size_t> names);
  bool defers(size_t name, const os::File& file);
  bool defers_text(size_t name, const Contents& text);
  bool defers_compressed(size_t name, const Contents& compressed);
  bool may_be_copy(size_t name, const os::File& file) const;
  bool adds_nothing(size_t name, const Fingerprint& contents) const;
  std::vector<const Fingerprint*> contents_read(size_t name) const;
  void remember(size_t name, const Fingerprint& contents);
  void ignore_copy(size_t name, const os::File& copy, const Fingerprint& contents);
  void end_truncated(Followed& followed);
  void take_copies(Followed& truncated);

  // Reading them within the limit on descriptors, in tracker.cpp.
  bool prepare(Followed& followed);
  bool reopen(Followed& followed);
  void keep_within_descriptors();

  std::deque<Input> inputs_;  // For each name.
  std::vector<Input> folders_;
  std::set<std::string_view> found_paths_;  // Views of the inputs.
  std::vector<size_t> vacant_names_;
  size_t most_names_;
  const input::ReadPlan& plan_;
  Note note_;
  Budget& budget_;
  Monitor& monitor_;
  Notifier notifier_;
  size_t most_open_;
  std::deque<Name> names_;
  std::list<Followed> files_;
  FinishedFiles finished_;
  std::deque<FormerContents> former_;  // The latest last.
  size_t most_former_;
  size_t files_added_ = 0;
  Clock::time_point next_search_;
  Clock::time_point next_keep_up_;
  const Tail* being_read_ = nullptr;
  os::FileTime start_time_ = os::file_time_now();  // A copy that is older was made before the run.
  bool has_work_left_ = false;
  bool lacks_names_ = false;
};

}  // namespace tallyho::live
