#include "input/file_pin.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/fail.hpp"
#include "os/folder.hpp"

namespace tallyho::input {
namespace {

// Never 0.
uint32_t hash_of_head(const os::File& file, uint64_t length) {
  std::array<char, 512> bytes;
  const size_t size = file.read_at({bytes.data(), std::min<uint64_t>(bytes.size(), length)}, 0);
  return static_cast<uint32_t>(std::hash<std::string_view>()({bytes.data(), size})) | 1U;
}

}  // namespace

FilePin::FilePin(os::File& file, uint64_t length, size_t descriptors) {
  // The kernel hands out the lowest free number, so this counts the caller's descriptors too.
  if (static_cast<size_t>(file.descriptor()) < descriptors) {
    inode_or_descriptor_ = static_cast<uint32_t>(file.release());
  } else {
    head_hash_ = hash_of_head(file, length);
    inode_or_descriptor_ = static_cast<uint32_t>(file.status().inode);
  }
}

FilePin& FilePin::operator=(FilePin&& other) noexcept {
  std::swap(inode_or_descriptor_, other.inode_or_descriptor_);
  std::swap(head_hash_, other.head_hash_);
  return *this;
}

FilePin::~FilePin() {
  if (is_held()) os::close_descriptor(static_cast<int>(inode_or_descriptor_));
}

os::File FilePin::open(os::System& system, const std::string& path, uint64_t length) const {
  if (is_held()) return {system, static_cast<int>(inode_or_descriptor_), path, false};
  // The usual places spare a search, which takes long among thousands of files.
  for (const char* const suffix : {"", ".1"}) {
    if (std::optional<os::File> file = open_if_same(system, path + suffix, length)) return std::move(*file);
  }
  std::optional<os::File> found;
  const std::string folder = os::folder_of(path);
  os::list_folder(system, folder + '.', [&](const os::FolderEntry& entry) {
    // Some file systems list other inodes than their files have.
    const bool is_likely = static_cast<uint32_t>(entry.inode) == inode_or_descriptor_ ||
                           entry.name.starts_with(os::base_name(path));
    if (found || !is_likely) return;
    if (std::optional<os::File> file = open_if_same(system, concat(folder, entry.name), length)) {
      found.emplace(std::move(*file));
    }
  });
  if (found) return std::move(*found);
  fail(path,
       " was replaced or removed while it was being read; with a higher `ulimit -n`, every input is held "
       "open");
}

std::optional<os::File> FilePin::open_if_same(os::System& system, const std::string& path,
                                              uint64_t length) const {
  const auto is_the_inode = [&](const os::FileStatus& status) {
    return status.is_regular() && static_cast<uint32_t>(status.inode) == inode_or_descriptor_;
  };
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (!status || !is_the_inode(*status)) return std::nullopt;
  std::optional<os::File> file = os::File::try_open(system, path, os::OpenMode::nonblocking);
  if (!file && errno != ENOENT) os::fail_with_errno("open", path);
  if (file && is_the_inode(file->status()) && hash_of_head(*file, length) == head_hash_) return file;
  return std::nullopt;
}

}  // namespace tallyho::input
