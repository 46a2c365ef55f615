#include "live/copies.hpp"

#include <algorithm>

#include "os/folder.hpp"
#include "values/digits.hpp"

namespace tallyho::live {
namespace {

bool is_separator(char byte) { return byte == '.' || byte == '-' || byte == '_'; }

// Takes names without their folders.
bool is_named_after(std::string_view name, std::string_view log) {
  if (name.size() < log.size() + 2) return false;
  if (name.starts_with(log)) return is_separator(name[log.size()]);
  const size_t dot = log.rfind('.');
  if (dot == std::string_view::npos || !name.starts_with(log.substr(0, dot))) return false;
  const std::string_view extension = log.substr(dot);
  const std::string_view uncompressed = name.substr(0, name.rfind('.'));
  return (name.ends_with(extension) || uncompressed.ends_with(extension)) && is_separator(name[dot]) &&
         is_digit(name[dot + 1]);
}

std::string without_numbering(const std::string& path) {
  std::string name(os::base_name(path));
  std::erase_if(name, [](char byte) { return is_digit(byte) || is_separator(byte); });
  return name;
}

std::vector<os::File> files_named_after(const std::string& log, const std::set<std::string>& folders,
                                        const std::function<bool(const os::FileStatus&)>& is_new,
                                        os::System& system) {
  std::vector<os::File> files;
  const auto consider = [&](const std::string& path) {
    const std::optional<os::FileStatus> status = os::status_of(path);
    if (!status || !status->is_regular() || status->size == 0 || !is_new(*status)) return;
    std::optional<os::File> file = os::File::try_open(system, path);
    // Rotation may go on meanwhile, and show one file under two names.
    const auto is_the_same = [&](const os::File& other) { return os::is_same_file(other.status(), *status); };
    if (file && is_the_same(*file) && std::ranges::none_of(files, is_the_same)) {
      files.push_back(std::move(*file));
    }
  };
  for (const std::string& folder : folders) {
    os::list_folder(system, folder + '.', [&](const os::FolderEntry& entry) {
      const std::string name(entry.name);
      if (is_named_after(name, os::base_name(log))) consider(folder + name);
    });
  }
  return files;
}

}  // namespace

std::optional<size_t> log_behind(const std::string& path, std::span<const std::string> paths) {
  const std::string_view name = os::base_name(path);
  const auto distance = [&](size_t index) {
    return std::pair(os::base_name(paths[index]).size(), os::folder_of(paths[index]) != os::folder_of(path));
  };
  std::optional<size_t> log;
  for (size_t index = 0; index < paths.size(); ++index) {
    if (is_named_after(name, os::base_name(paths[index])) && (!log || distance(index) < distance(*log))) {
      log = index;
    }
  }
  return log;
}

bool is_same_series(const std::string& path, const std::string& other) {
  return without_numbering(path) == without_numbering(other);
}

bool copies_present_contents(const os::File& copy, const std::string& log, os::System& system) {
  const std::optional<os::File> present = os::File::try_open(system, log, os::OpenMode::nonblocking);
  return present && Fingerprint(copy, copy.status().size).starts(*present);
}

Copies find_copies(const std::string& log, const std::set<std::string>& folders, const Fingerprint& read,
                   const std::function<bool(const os::FileStatus&)>& is_new, os::System& system) {
  Copies copies;
  std::vector<os::File> others;
  // If nothing was read, there are no bytes to compare, so a copy is recognised by its numbered name.
  std::string series = read.size() == 0 ? without_numbering(log) : "";
  for (os::File& file : files_named_after(log, folders, is_new, system)) {
    if (read.size() == 0 || !read.resembles(file)) {
      others.push_back(std::move(file));
      continue;
    }
    series = without_numbering(file.name());
    if (read.starts(file) &&
        (!copies.continuation || file.status().size > copies.continuation->status().size)) {
      if (copies.continuation) copies.redundant.push_back(std::move(*copies.continuation));
      copies.continuation.emplace(std::move(file));
    } else {
      copies.redundant.push_back(std::move(file));
    }
  }
  // These do not match what was read. They count as copies only if their names are in the same series as one
  // that does.
  for (os::File& file : others) {
    if (without_numbering(file.name()) == series && !copies_present_contents(file, log, system)) {
      copies.unseen.push_back(std::move(file));
    }
  }
  return copies;
}

}  // namespace tallyho::live
