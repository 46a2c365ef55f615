#include "os/replacement.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <memory>

#include "base/fail.hpp"

namespace tallyho::os {

Replacement::Replacement(System& system, const std::string& path) : system_(system), file_(create(path)) {}

Replacement::~Replacement() {
  if (is_named_) unlink(interim_.c_str());
}

File Replacement::create(const std::string& path) {
  if (path == "-") return {system_, STDOUT_FILENO, "standard output", false};
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  int descriptor = -1;
  if (exists && !S_ISREG(old.st_mode)) {
    descriptor = system_.open(path.c_str(), O_WRONLY | O_CLOEXEC, 0);
  } else {
    const std::unique_ptr<char, decltype(&free)> resolved(realpath(path.c_str(), nullptr), free);
    target_ = resolved ? resolved.get() : path;
    const std::string folder = folder_of(target_);
    interim_ = concat(folder, ".tallyho-", getpid(), '-',
                      std::chrono::steady_clock::now().time_since_epoch().count());
    // A private file stays private.
    const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    descriptor = system_.open(concat(folder, '.').c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (descriptor < 0 && errno == EOPNOTSUPP) {
      descriptor = system_.open(interim_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      is_named_ = descriptor >= 0;
    }
    if (descriptor >= 0 && exists) fchmod(descriptor, mode);
  }
  if (descriptor < 0) fail_with_errno("create", path);
  return {system_, descriptor, path};
}

void Replacement::sync() {
  if (!target_.empty() && system_.fsync(file_.descriptor()) != 0) fail_with_errno("write", file_.name());
}

void Replacement::commit() {
  if (target_.empty()) return;
  if (!is_named_) {
    const std::string open_file = concat("/proc/self/fd/", file_.descriptor());
    is_named_ = linkat(AT_FDCWD, open_file.c_str(), AT_FDCWD, interim_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }
  if (!is_named_ || system_.rename(interim_.c_str(), target_.c_str()) != 0) {
    fail_with_errno("create", file_.name());
  }
  is_named_ = false;
}

}  // namespace tallyho::os
