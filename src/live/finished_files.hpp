#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "os/file.hpp"

namespace tallyho::live {

// Files that were counted to their end and closed, and must not count again under another name. Their inodes
// may be used anew, so they are known by their size and time too. The one least recently asked for is
// forgotten first.
class FinishedFiles {
 public:
  explicit FinishedFiles(size_t most) : most_(most) {}

  void add(const struct stat& status) {
    if (versions_.size() == most_) versions_.erase(versions_.begin());
    versions_.push_back(version_of(status));
  }

  bool contains(const struct stat& status) {
    const auto found = std::ranges::find(versions_, version_of(status));
    if (found == versions_.end()) return false;
    std::rotate(found, found + 1, versions_.end());
    return true;
  }

 private:
  using Version = std::tuple<dev_t, ino_t, off_t, os::FileTime>;

  static Version version_of(const struct stat& status) {
    return {status.st_dev, status.st_ino, status.st_size, os::change_time(status)};
  }

  size_t most_;
  std::vector<Version> versions_;
};

}  // namespace tallyho::live
