#pragma once

#include <algorithm>
#include <vector>

#include "os/file.hpp"

namespace tallyho::live {

// Files that were counted to their end and closed, and must not count again under another name. An inode may
// be reused, so size and time are compared too. The one least recently asked for is forgotten first.
class FinishedFiles {
 public:
  explicit FinishedFiles(size_t most) : most_(most) {}

  void make_room_for(size_t more) { most_ += more; }

  void add(const os::FileStatus& status) {
    if (versions_.size() == most_) versions_.erase(versions_.begin());
    versions_.push_back(status);
  }

  bool contains(const os::FileStatus& status) {
    const auto found = std::ranges::find_if(versions_, [&](const os::FileStatus& known) {
      return os::is_same_file(known, status) && known.size == status.size &&
             known.modified == status.modified;
    });
    if (found == versions_.end()) return false;
    std::rotate(found, found + 1, versions_.end());
    return true;
  }

 private:
  size_t most_;
  std::vector<os::FileStatus> versions_;
};

}  // namespace tallyho::live
