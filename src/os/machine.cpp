#include "os/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "base/fail.hpp"
#include "os/file.hpp"

namespace tallyho::os {
namespace {

constexpr size_t kUnlimited = SIZE_MAX;

// Empty where the file is missing, as most of these are on any one machine.
std::string kernel_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  const File file(System::real(), descriptor, {});
  std::string text;
  std::array<char, 4096> piece;
  for (ssize_t size = 0; (size = read(descriptor, piece.data(), piece.size())) > 0;) {
    text.append(piece.data(), static_cast<size_t>(size));
  }
  return text;
}

// None for "max" and "-1", which stand for no limit.
std::optional<size_t> number_after(std::string_view text, std::string_view label = {}) {
  const size_t at = text.find(label);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(std::min(text.find_first_not_of(" \t", at + label.size()), text.size()));
  size_t number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
  return number;
}

struct Cgroup {
  std::string folder;
  bool unified;  // Version 2.
};

// Takes the text up to the next separator off the front.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

bool lists(std::string_view list, std::string_view controller) {
  return concat(',', list, ',').contains(concat(',', controller, ','));
}

// A group, as a path below the folder where its hierarchy is mounted.
struct MountedGroup {
  std::string mount;
  std::string path;
};

// A hierarchy may be mounted anywhere, and a container's mount may begin at one of its groups.
std::optional<MountedGroup> find_in_mounts(const std::string& root, std::string_view controller, bool unified,
                                           std::string_view path) {
  const std::string table = kernel_file(root + "/proc/self/mountinfo");
  for (std::string_view lines = table; !lines.empty();) {
    std::string_view line = take_until(lines, '\n');
    const bool is_hierarchy = line.contains(unified ? " - cgroup2 " : " - cgroup ") &&
                              (unified || lists(line.substr(line.rfind(' ') + 1), controller));
    if (!is_hierarchy) continue;
    for (int field = 0; field < 3; ++field) take_until(line, ' ');
    std::string_view top = take_until(line, ' ');
    if (top == "/") top = {};
    if (concat(path, '/').starts_with(concat(top, '/'))) {
      return MountedGroup{concat(root, take_until(line, ' ')), std::string(path.substr(top.size()))};
    }
  }
  return std::nullopt;
}

// The process's cgroup for a controller, and then its ancestors: a limit on any of them holds.
std::vector<Cgroup> cgroups(const std::string& root, std::string_view controller) {
  const std::string memberships = kernel_file(root + "/proc/self/cgroup");
  std::string_view path;
  bool unified = true;
  for (std::string_view lines = memberships; unified && !lines.empty();) {
    std::string_view line = take_until(lines, '\n');
    take_until(line, ':');
    const std::string_view controllers = take_until(line, ':');
    unified = !lists(controllers, controller);
    if (!unified || controllers.empty()) path = line;
  }
  if (!path.starts_with('/')) return {};
  if (path == "/") path = {};
  MountedGroup place{concat(root, "/sys/fs/cgroup", unified ? "" : concat('/', controller)),
                     std::string(path)};
  // The table of mounts can be long, so the usual place is tried first.
  if (access(concat(place.mount, path, "/cgroup.procs").c_str(), F_OK) != 0) {
    place = find_in_mounts(root, controller, unified, path).value_or(place);
  }
  std::vector<Cgroup> found;
  for (;; place.path.resize(place.path.rfind('/'))) {
    found.push_back({concat(place.mount, place.path, '/'), unified});
    if (place.path.empty()) return found;
  }
}

// The memory.stat of a group.
class Statistics {
 public:
  explicit Statistics(const Cgroup& group)
      : text_('\n' + kernel_file(group.folder + "memory.stat")), unified_(group.unified) {}

  // Version 1 tells the least limit of all ancestors, even of those that a container cannot see.
  std::optional<size_t> inherited_limit() const {
    return number_after(text_, "\nhierarchical_memory_limit ");
  }

  // The memory of the group and its descendants that the kernel cannot reclaim, as it can the page cache.
  size_t taken() const {
    // Shared memory and tmpfs are counted as cache, but cannot be reclaimed. The kernel's lists of pages have
    // them too, and all that is locked.
    return std::max(sum({unified_ ? "anon" : "rss", "shmem"}),
                    sum({"active_anon", "inactive_anon", "unevictable"})) +
           sum({"kernel_stack", "pagetables", "percpu", "sock", "vmalloc", "slab_unreclaimable", "zswap",
                "hugetlb"});
  }

 private:
  size_t sum(std::initializer_list<std::string_view> names) const {
    size_t bytes = 0;
    for (const std::string_view name : names) {
      bytes += number_after(text_, concat(unified_ ? "\n" : "\ntotal_", name, ' ')).value_or(0);
    }
    return bytes;
  }

  std::string text_;
  bool unified_;
};

size_t room_in_cgroups(const std::string& root, size_t machine_memory) {
  size_t room = kUnlimited;
  for (const Cgroup& group : cgroups(root, "memory")) {
    const auto limit_in = [&](const char* file) {
      return number_after(kernel_file(group.folder + file)).value_or(kUnlimited);
    };
    size_t limit = group.unified ? std::min(limit_in("memory.max"), limit_in("memory.high"))
                                 : limit_in("memory.limit_in_bytes");
    if (group.unified && limit >= machine_memory) continue;
    const Statistics statistics(group);
    if (statistics.inherited_limit() >= machine_memory && limit >= machine_memory) break;
    limit = std::min(limit, statistics.inherited_limit().value_or(kUnlimited));
    room = std::min(room, limit - std::min(limit, statistics.taken()));
  }
  return room;
}

size_t room_in_machine(const std::string& root, size_t installed) {
  const std::string figures = kernel_file(root + "/proc/meminfo");
  const size_t available = number_after(figures, "MemAvailable:").value_or(installed >> 10);
  const size_t limit = number_after(figures, "CommitLimit:").value_or(kUnlimited);
  const size_t uncommitted = limit - std::min(limit, number_after(figures, "Committed_AS:").value_or(0));
  constexpr size_t kNeverOvercommit = 2;
  const bool is_short =
      uncommitted < available &&
      number_after(kernel_file(root + "/proc/sys/vm/overcommit_memory")) == kNeverOvercommit;
  return (is_short ? uncommitted : available) << 10;
}

size_t room_under(decltype(RLIMIT_DATA) resource, std::string_view usage_label, const std::string& root) {
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return kUnlimited;
  const size_t taken = number_after(kernel_file(root + "/proc/self/status"), usage_label).value_or(0) << 10;
  return limit.rlim_cur - std::min<size_t>(limit.rlim_cur, taken);
}

}  // namespace

size_t usable_memory(const std::string& root) {
  const auto installed = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return std::min({room_in_machine(root, installed), room_in_cgroups(root, installed),
                   room_under(RLIMIT_DATA, "VmData:", root), room_under(RLIMIT_AS, "VmSize:", root)});
}

size_t usable_processors(const std::string& root) {
  cpu_set_t allowed;
  auto count = static_cast<size_t>(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                                       : CPU_SETSIZE);
  for (const Cgroup& group : cgroups(root, "cpu")) {
    const std::string setting = kernel_file(group.folder + (group.unified ? "cpu.max" : "cpu.cfs_quota_us"));
    const std::optional<size_t> quota = number_after(setting);
    if (!quota) continue;
    const std::optional<size_t> period = group.unified
                                             ? number_after(setting, " ")
                                             : number_after(kernel_file(group.folder + "cpu.cfs_period_us"));
    if (period > 0U) count = std::min(count, (*quota + *period - 1) / *period);
  }
  return std::max<size_t>(count, 1);
}

size_t descriptor_limit() { return static_cast<size_t>(sysconf(_SC_OPEN_MAX)); }

}  // namespace tallyho::os
