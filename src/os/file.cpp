#include "os/file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <system_error>
#include <utility>
#include <vector>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace tallyho::os {
namespace {

// Repeats a read or write that was interrupted, or that met a descriptor someone left non-blocking.
size_t transfer(const File& file, short readiness, const auto& call) {
  for (;;) {
    const ssize_t done = call();
    if (done >= 0) return static_cast<size_t>(done);
    if (errno == EAGAIN) {
      pollfd ready{file.descriptor(), readiness, 0};
      poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      fail_with_errno(readiness == POLLIN ? "read" : "write", file.name());
    }
  }
}

FileStatus to_file_status(const struct stat& raw) {
  FileStatus status{.has_blocks = raw.st_blocks != 0,
                    .device = raw.st_dev,
                    .inode = raw.st_ino,
                    .size = static_cast<uint64_t>(raw.st_size),
                    .modified = {raw.st_mtim.tv_sec, raw.st_mtim.tv_nsec}};
  if (S_ISREG(raw.st_mode)) status.type = FileStatus::Type::regular;
  if (S_ISDIR(raw.st_mode)) status.type = FileStatus::Type::folder;
  if (S_ISFIFO(raw.st_mode)) status.type = FileStatus::Type::fifo;
  return status;
}

}  // namespace

std::optional<size_t> wait_until_readable(std::span<const File* const> files,
                                          std::chrono::milliseconds timeout) {
  std::vector<pollfd> polled;
  for (const File* const file : files) polled.push_back({file->descriptor(), POLLIN, 0});
  if (poll(polled.data(), polled.size(), static_cast<int>(timeout.count())) <= 0) return std::nullopt;
  return std::ranges::find_if(polled, [](const pollfd& each) { return each.revents != 0; }) - polled.begin();
}

void fail_with_errno(std::string_view action, std::string_view name) {
  fail("cannot ", action, ' ', name, ": ", std::generic_category().message(errno));
}

void close_descriptor(int descriptor) { close(descriptor); }

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status{};
  if ((path == "-" ? fstat(STDIN_FILENO, &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  return to_file_status(status);
}

FileTime file_time_now() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return {now.tv_sec, now.tv_nsec};
}

File File::open(System& system, const std::string& path, OpenMode mode) {
  std::optional<File> file = try_open(system, path, mode);
  if (!file) fail_with_errno("open", path);
  return std::move(*file);
}

std::optional<File> File::try_open(System& system, const std::string& path, OpenMode mode) {
  if (path == "-") return File(system, STDIN_FILENO, "standard input", false);
  std::string name = path;  // Copied first: a failed allocation later would leak the descriptor.
  const int flags =
      (mode == OpenMode::nonblocking ? O_NONBLOCK : 0) | (mode == OpenMode::folder ? O_DIRECTORY : 0);
  const int descriptor = system.open(path.c_str(), O_RDONLY | O_CLOEXEC | flags, 0);
  if (descriptor < 0) return std::nullopt;
  return File(system, descriptor, std::move(name));
}

File File::temporary(System& system, const std::string& directory) {
  std::string name = concat("a temporary file in ", directory);
  int descriptor = system.open(directory.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0 && errno == EOPNOTSUPP) {
    // NFS and some FUSE file systems have no unnamed files. There the name lasts for an instant.
    std::string path = directory + "/tallyho-XXXXXX";
    descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (descriptor >= 0) unlink(path.c_str());
  }
  if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
    // It has the number of a closed standard stream, and would get what is written to that.
    const File misplaced(system, descriptor, {});
    descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  }
  if (descriptor < 0) fail_with_errno("create", name);
  return {system, descriptor, std::move(name)};
}

File::File(System& system, int descriptor, std::string name, bool owned)
    : system_(system), descriptor_(descriptor), name_(std::move(name)), owned_(owned) {}

File::File(File&& other) noexcept
    : File(other.system_, other.descriptor_, std::move(other.name_), std::exchange(other.owned_, false)) {}

File::~File() {
  if (owned_) close(descriptor_);
}

FileStatus File::status() const {
  struct stat status{};
  if (system_.fstat(descriptor_, &status) != 0) fail_with_errno("read", name_);
  return to_file_status(status);
}

bool File::is_generated() const {
  constexpr auto kTypes = std::to_array<decltype(statfs::f_type)>(
      {PROC_SUPER_MAGIC, SYSFS_MAGIC, CGROUP_SUPER_MAGIC, CGROUP2_SUPER_MAGIC, DEBUGFS_MAGIC, TRACEFS_MAGIC,
       SECURITYFS_MAGIC});
  struct statfs file_system{};
  return fstatfs(descriptor_, &file_system) == 0 && std::ranges::count(kTypes, file_system.f_type) != 0;
}

uint64_t File::position() const {
  return static_cast<uint64_t>(std::max<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0));
}

void File::seek(uint64_t position) const { lseek(descriptor_, static_cast<off_t>(position), SEEK_SET); }

bool File::is_readable(std::chrono::milliseconds patience) const {
  pollfd readable{descriptor_, POLLIN, 0};
  return poll(&readable, 1, static_cast<int>(patience.count())) > 0;
}

bool File::widen_pipe() const { return fcntl(descriptor_, F_SETPIPE_SZ, static_cast<int>(kMiB)) >= 0; }

size_t File::read_some(std::span<char> into) {
  return transfer(*this, POLLIN, [&] { return system_.read(descriptor_, into.data(), into.size()); });
}

size_t File::read_at(std::span<char> into, uint64_t offset) const {
  size_t filled = 0;
  while (filled < into.size()) {
    const size_t done = transfer(*this, POLLIN, [&] {
      return system_.pread(descriptor_, &into[filled], into.size() - filled,
                           static_cast<off_t>(offset + filled));
    });
    if (done == 0) break;
    filled += done;
  }
  return filled;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(
        transfer(*this, POLLOUT, [&] { return system_.write(descriptor_, bytes.data(), bytes.size()); }));
  }
}

void File::write_at(std::string_view bytes, uint64_t offset) const {
  while (!bytes.empty()) {
    const size_t done = transfer(*this, POLLOUT, [&] {
      return system_.pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    });
    bytes.remove_prefix(done);
    offset += done;
  }
}

}  // namespace tallyho::os
