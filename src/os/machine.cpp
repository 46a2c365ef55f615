#include "os/machine.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/fail.hpp"

namespace tallyho::os {
namespace {

constexpr size_t kUnlimited = SIZE_MAX;

// Empty where the file is missing, as most of these are on any one machine.
std::string kernel_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  std::array<char, 4096> text;
  const ssize_t size = read(descriptor, text.data(), text.size());
  close(descriptor);
  return {text.data(), static_cast<size_t>(std::max<ssize_t>(size, 0))};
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

// The process's cgroup for a controller, and its ancestors: a limit on any of them holds.
std::vector<Cgroup> cgroups(const std::string& root, std::string_view controller) {
  const std::string memberships = kernel_file(root + "/proc/self/cgroup");
  std::string lists = memberships;  // A version 1 hierarchy may have several controllers.
  std::ranges::replace(lists, ',', ':');
  size_t at = lists.find(concat(':', controller, ':'));
  const bool unified = at == std::string::npos;
  if (unified) at = memberships.find("0::");
  at = memberships.find('/', at);
  if (at == std::string::npos) return {};
  std::string path = memberships.substr(at, memberships.find('\n', at) - at);
  if (path == "/") path.clear();
  std::vector<Cgroup> found;
  for (;; path.resize(path.rfind('/'))) {
    found.push_back(
        {concat(root, "/sys/fs/cgroup", unified ? "" : concat('/', controller), path, '/'), unified});
    if (path.empty()) return found;
  }
}

size_t room_in(const Cgroup& group, size_t machine_memory) {
  const auto number_in = [&](const char* file) { return number_after(kernel_file(group.folder + file)); };
  const size_t limit = group.unified ? std::min(number_in("memory.max").value_or(kUnlimited),
                                                number_in("memory.high").value_or(kUnlimited))
                                     : number_in("memory.limit_in_bytes").value_or(kUnlimited);
  if (limit >= machine_memory) return kUnlimited;
  // The page cache is charged to the group too, but gives way.
  const size_t taken =
      number_after(kernel_file(group.folder + "memory.stat"), group.unified ? "anon " : "total_rss ")
          .value_or(0);
  return limit - std::min(limit, taken);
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
  size_t room = number_after(kernel_file(root + "/proc/meminfo"), "MemAvailable:").value_or(installed >> 10)
                << 10;
  for (const Cgroup& group : cgroups(root, "memory")) room = std::min(room, room_in(group, installed));
  return std::min({room, room_under(RLIMIT_DATA, "VmData:", root), room_under(RLIMIT_AS, "VmSize:", root)});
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
