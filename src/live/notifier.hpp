#pragma once

#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "os/inotify.hpp"
#include "tallyho/inputs.hpp"

namespace tallyho::live {

// Turns the kernel's events into renames and creations of the followed names. Events may be missing, so they
// only add to what polling finds.
class Notifier {
 public:
  Notifier(const std::deque<Input>& inputs, os::System& system) : inputs_(inputs), inotify_(system) {}

  // Call it for each input that is added or replaced.
  void watch(size_t input);
  const os::Inotify& inotify() const { return inotify_; }

  // A file that had an input's name, and where in that directory it is now.
  struct Move {
    size_t input = 0;
    std::string path;
    uint32_t cookie = 0;    // Ties the two events of a rename together.
    bool is_recent = true;  // It happened since the last call of take_moves().
  };

  // Reads all queued events.
  std::vector<Move> take_moves();
  // How many files were created under an input's name, in the events taken since the last call.
  size_t take_creations(size_t input) { return std::exchange(creations_[input], 0); }
  // Whether the kernel dropped events since the last call.
  bool take_overflow() { return std::exchange(has_overflowed_, false); }

 private:
  void trace(const os::Inotify::Event& event);
  bool is_input(size_t input, const os::Inotify::Event& event) const;

  const std::deque<Input>& inputs_;
  os::Inotify inotify_;
  std::vector<int> directories_;  // The watch on each input's folder.
  std::vector<Move> moves_;
  std::vector<uint32_t> creations_;
  bool has_overflowed_ = false;
};

}  // namespace tallyho::live
