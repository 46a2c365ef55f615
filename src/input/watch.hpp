// Keeps track of which files the followed names stand for.
//
// A file is known by its inode, so it is read once however it is renamed. One that has lost its name is still
// read until it has been quiet for a while, since its writer may not know yet.
#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <vector>

#include "input/notifier.hpp"
#include "input/tail.hpp"

namespace tallyho::input {

class Watch {
 public:
  using Clock = std::chrono::steady_clock;
  using Note = std::function<void(const std::string&)>;

  // What it takes from malloc for each name, with the layout of its file.
  static constexpr size_t kMemoryPerName = 1536;

  Watch(const InputList& inputs, const ReadPlan& plan, Note note, Budget& budget, Monitor& monitor);

  // Hands `read` each tail that has something new, oldest first.
  void visit(const std::function<void(Tail&)>& read);
  // Returns at `deadline`, or sooner if there may be something new.
  void wait(Clock::time_point deadline);
  bool ended() const;

 private:
  struct Name {
    enum class State : uint8_t { fresh, present, absent, finished } state = State::fresh;
    size_t files = 0;  // That it has stood for.
    bool was_refused = false;
  };

  struct Followed {
    std::unique_ptr<Tail> tail;
    struct stat status {};  // When it was last seen under a name.
    size_t name = 0;        // The latest that it had.
    bool is_named = true;
    bool has_changed = false;  // Since the look before.
    int subscription = -1;
    Clock::time_point last_active;  // Or when its name was last seen to be its own.
  };

  void look_at_names();
  void look_at(size_t name);
  void recover(const Notifier::Move& move);
  Followed* find(size_t name, const struct stat& status);
  void add(size_t name, os::File file, bool is_named);
  std::optional<os::File> open(size_t name);
  void miss(size_t name);
  bool prepare(Followed& followed);
  void keep_within_descriptors();

  const InputList& inputs_;
  const ReadPlan& plan_;
  Note note_;
  Budget& budget_;
  Monitor& monitor_;
  Notifier notifier_;
  size_t most_open_;
  std::vector<Name> names_;
  std::list<Followed> files_;
  bool has_work_left_ = false;
};

}  // namespace tallyho::input
