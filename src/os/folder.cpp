#include "os/folder.hpp"

#include <dirent.h>
#include <fcntl.h>

#include <array>
#include <climits>
#include <cstddef>
#include <cstdlib>

#include "base/bytes.hpp"
#include "os/file.hpp"

namespace tallyho::os {
namespace {

FolderEntry::Type type_of_entry(const File& folder, const char* name, unsigned listed) {
  if (listed == DT_UNKNOWN) {  // Not every file system lists types.
    struct stat status{};
    // What cannot be looked at counts as a file, so that opening it says why.
    const bool is_known = fstatat(folder.descriptor(), name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    listed = is_known ? IFTODT(status.st_mode) : unsigned{DT_REG};
  }
  switch (listed) {
    case DT_REG: return FolderEntry::Type::file;
    case DT_DIR: return FolderEntry::Type::folder;
    case DT_LNK: return FolderEntry::Type::link;
    default: return FolderEntry::Type::other;
  }
}

}  // namespace

// opendir() would take 32 KiB from malloc, which the smallest budget cannot spare.
bool list_folder(System& system, const std::string& path,
                 const std::function<void(const FolderEntry&)>& visit) {
  const std::optional<File> folder = File::try_open(system, path, OpenMode::folder);
  if (!folder) return false;
  std::array<char, 4096> entries;
  for (;;) {
    const ssize_t size = getdents64(folder->descriptor(), entries.data(), entries.size());
    if (size <= 0) return size == 0;
    for (const char* entry = entries.data(); entry < entries.data() + size;) {
      const char* const name = entry + offsetof(dirent64, d_name);
      visit({name, load<ino64_t>(entry + offsetof(dirent64, d_ino)),
             type_of_entry(*folder, name, load<uint8_t>(entry + offsetof(dirent64, d_type)))});
      entry += load<decltype(dirent64::d_reclen)>(entry + offsetof(dirent64, d_reclen));
    }
  }
}

std::optional<std::string> real_path(const std::string& path) {
  std::array<char, PATH_MAX> real;
  return realpath(path.c_str(), real.data()) == nullptr ? std::nullopt
                                                        : std::optional<std::string>(real.data());
}

}  // namespace tallyho::os
