#pragma once

#include <string>

#include "os/file.hpp"

namespace tallyho::os {

// New contents for a path. They have no name until commit(), so a run that fails or is killed leaves the old
// file as it was, and nothing else. Standard output ("-"), a pipe or a device is simply written to.
class Replacement {
 public:
  Replacement(System& system, const std::string& path);
  Replacement(const Replacement&) = delete;
  ~Replacement();

  File& file() { return file_; }
  // Waits for the disk, so that a crash after commit() leaves the old contents or the new.
  void sync();
  void commit();

 private:
  File create(const std::string& path);

  System& system_;
  std::string target_;   // With links resolved. Empty where there is nothing to replace.
  std::string interim_;  // The name between link and rename.
  bool is_named_ = false;
  File file_;
};

}  // namespace tallyho::os
