#include "input/folder_walk.hpp"

#include <algorithm>
#include <cerrno>
#include <map>

#include "base/fail.hpp"
#include "os/file.hpp"
#include "os/folder.hpp"

namespace tallyho::input {
namespace {

using EntryType = os::FolderEntry::Type;

// The first entries of a folder that follow some name, as many as fit in memory.
struct SortedEntries {
  std::map<std::string, EntryType> entries;
  size_t memory = 0;
  bool has_more = false;

  static size_t memory_of(std::string_view name) { return 96 + name.size(); }

  void add(const os::FolderEntry& entry, size_t most_memory) {
    if (has_more && entry.name > entries.rbegin()->first) return;
    if (entries.emplace(entry.name, entry.type).second) memory += memory_of(entry.name);
    while (memory > most_memory && entries.size() > 1) {
      memory -= memory_of(entries.extract(std::prev(entries.end())).key());
      has_more = true;
    }
  }
};

bool is_hidden_name(std::string_view name) { return name.starts_with('.') || name == "__MACOSX"; }

bool leads_to_a_file(const std::string& link) {
  const std::optional<os::FileStatus> status = os::status_of(link);
  if (!status && errno != ENOENT && errno != ENOTDIR && errno != ELOOP) os::fail_with_errno("open", link);
  return status && status->is_regular();
}

std::string with_one_slash(const std::string& folder) {
  return folder.substr(0, folder.find_last_not_of('/') + 1) + '/';
}

struct FolderWalk {
  const Input& root;
  os::System& system;
  const std::function<void(const Input&)>& visit;
  const std::string root_path = with_one_slash(root.path);
  const std::string real_root = with_one_slash(os::real_path(root.path).value_or(root.path));

  // `folder` ends in a slash.
  void walk(const std::string& folder, size_t memory) const {
    for (std::string latest;;) {
      const SortedEntries some = entries_after(latest, folder, memory);
      for (const auto& [name, type] : some.entries) {
        const std::string path = folder + name;
        if (type == EntryType::folder) walk(path + '/', memory - std::min(some.memory, memory / 2));
        if (type == EntryType::file || (type == EntryType::link && adds_a_file(path))) found(path);
      }
      if (!some.has_more) return;
      latest = some.entries.rbegin()->first;
    }
  }

  SortedEntries entries_after(std::string_view name, const std::string& folder, size_t memory) const {
    SortedEntries some;
    const bool is_listed = os::list_folder(system, folder, [&](const os::FolderEntry& entry) {
      if (entry.name > name && !is_hidden_name(entry.name)) {
        some.add(entry, memory);
      }
    });
    // A folder may be removed at any time, as those of finished containers are.
    if (!is_listed && errno != ENOENT) os::fail_with_errno("read", folder);
    return some;
  }

  // A link such as current.log, to a file that the walk finds anyway, would count that twice.
  bool adds_a_file(const std::string& link) const {
    if (!leads_to_a_file(link)) return false;
    const std::string target = os::real_path(link).value_or("");
    return !target.starts_with(real_root) || is_hidden(target.substr(real_root.size()));
  }

  void found(const std::string& path) const {
    const std::string name =
        root.name.empty() ? "" : with_one_slash(root.name) + path.substr(root_path.size());
    visit({.path = path, .baseline = root.baseline, .name = name, .optional = true});
  }
};

}  // namespace

bool is_hidden(std::string_view path) {
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    if (is_hidden_name(part) && part != "." && part != "..") return true;
    path.remove_prefix(std::min(part.size() + 1, path.size()));
  }
  return false;
}

void walk_folder(const Input& folder, const Budget& budget, const std::function<void(const Input&)>& visit) {
  if (folder.path == "-") fail("cannot read standard input: it is a folder");
  if (folder.range) fail_usage("--range takes a file, and ", folder.path, " is a folder");
  const FolderWalk walk{folder, budget.system(), visit};
  walk.walk(walk.root_path, budget.limit() / 16);
}

}  // namespace tallyho::input
