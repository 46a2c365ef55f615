#include "os/target.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <climits>

#include "os/file.hpp"

namespace tallyho::os {
namespace {

// As in Linux, which has failed the path by then.
constexpr int kMostLinks = 40;

// The names are known by their text as well, since /proc may not be mounted.
bool lists_own_descriptors(const std::string& folder) {
  constexpr std::array kFolders{"/dev/fd/", "/proc/self/fd/", "/proc/thread-self/fd/"};
  const std::optional<FileStatus> status = status_of(folder + '.');
  return std::ranges::any_of(kFolders, [&](const char* known) {
    if (folder == known) return true;
    const std::optional<FileStatus> other = status_of(known);
    return status && other && is_same_file(*status, *other);
  });
}

std::optional<int> descriptor_named(const std::string& path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  const std::string folder = folder_of(path);
  const std::string_view name = std::string_view(path).substr(folder.size());
  int number = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
  if (error != std::errc() || end != name.end() || !lists_own_descriptors(folder)) return std::nullopt;
  return number;
}

// A link there stands for an open file, whatever its text says.
bool is_in_proc(const std::string& path) {
  struct statfs file_system{};
  return statfs((folder_of(path) + '.').c_str(), &file_system) == 0 && file_system.f_type == PROC_SUPER_MAGIC;
}

std::optional<std::string> behind_link(const std::string& path) {
  std::array<char, PATH_MAX> text;
  const ssize_t size = readlink(path.c_str(), text.data(), text.size());
  if (size <= 0) return std::nullopt;
  return (text[0] == '/' ? "" : folder_of(path)).append(text.data(), static_cast<size_t>(size));
}

// Sets errno where it is not.
bool is_writable(const std::string& path) {
  const WriteTarget target = WriteTarget::of(path);
  if (target.kind == WriteTarget::Kind::descriptor) {
    const int flags = fcntl(target.descriptor, F_GETFL);
    errno = EBADF;
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY;
  }
  // This also tells of links that loop, or that the system forbids to follow.
  const std::optional<FileStatus> status = status_of(path);
  if (!status && errno != ENOENT) return false;
  if (target.kind == WriteTarget::Kind::file) {
    return faccessat(AT_FDCWD, (folder_of(target.path) + '.').c_str(), W_OK, AT_EACCESS) == 0;
  }
  errno = EISDIR;
  return !status || !status->is_folder();
}

}  // namespace

WriteTarget WriteTarget::of(const std::string& path) {
  if (path == "-") return {Kind::descriptor, path, STDOUT_FILENO};
  WriteTarget target{.path = path};
  for (int links = 0; links <= kMostLinks; ++links) {
    if (const std::optional<int> number = descriptor_named(target.path)) {
      return {Kind::descriptor, path, *number};
    }
    std::optional<std::string> next = behind_link(target.path);
    if (!next) break;
    if (is_in_proc(target.path)) {
      target.kind = Kind::stream;
      break;
    }
    target.path = std::move(*next);
  }
  struct stat status{};
  if (stat(target.path.c_str(), &status) != 0) return target;
  if (S_ISREG(status.st_mode)) {
    target.permissions = status.st_mode & ACCESSPERMS;
  } else {
    target.kind = Kind::stream;
  }
  return target;
}

void check_writable(const std::string& path) {
  if (is_writable(path)) return;
  if (path == "-") fail_with_errno("write", "standard output");
  fail_with_errno("create", path);
}

}  // namespace tallyho::os
