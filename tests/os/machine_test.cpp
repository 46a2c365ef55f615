#include "os/machine.hpp"

#include <map>

#include "base/bytes.hpp"
#include "support/scratch.hpp"

namespace tallyho::testing {
namespace {

// Paths below /sys/fs/cgroup, and what they hold.
using Settings = std::map<std::string, std::string>;

size_t on_machine(size_t (*probe)(const std::string&), std::string_view memberships,
                  const Settings& settings) {
  Scratch root;
  root.file("proc/meminfo", "MemTotal:  900000 kB\nMemFree:  1000 kB\nMemAvailable:   102400 kB\n");
  root.file("proc/self/cgroup", memberships);
  for (const auto& [path, text] : settings) root.file("sys/fs/cgroup/" + path, text);
  return probe(root.folder());
}

TEST(Machine, MemoryIsTheLeastThatAnyCgroupLeaves) {
  const std::vector<std::tuple<std::string_view, Settings, size_t>> cases{
      {"", {}, 100 * kMiB},
      {"0::/\n", {{"memory.max", "max\n"}}, 100 * kMiB},
      {"0::/\n",
       {{"memory.max", "9000\n"}, {"memory.stat", "anon 1000\nfile 7000\ninactive_anon 5\n"}},
       8000},
      {"0::/\n", {{"memory.max", "9000\n"}, {"memory.stat", "anon 9500\n"}}, 0},
      {"0::/a/b\n",
       {{"a/b/memory.max", "9000\n"}, {"a/memory.max", "max\n"}, {"a/memory.high", "7000\n"}},
       7000},
      {"4:memory:/a\n0::/\n", {{"memory/a/memory.limit_in_bytes", "9223372036854771712\n"}}, 100 * kMiB},
      {"5:cpu:/b\n4:memory:/a\n0::/\n",
       {{"memory/a/memory.limit_in_bytes", "9000\n"}, {"memory/a/memory.stat", "rss 1\ntotal_rss 3000\n"}},
       6000},
      // A container sees its own group as the root.
      {"4:memory:/docker/1f\n", {{"memory/memory.limit_in_bytes", "9000\n"}}, 9000},
  };
  for (const auto& [memberships, settings, room] : cases) {
    EXPECT_EQ(on_machine(os::usable_memory, memberships, settings), room) << memberships;
  }
}

TEST(Machine, ProcessorsAreWithinTheQuota) {
  const size_t all = on_machine(os::usable_processors, "", {});
  const std::vector<std::tuple<std::string_view, Settings, size_t>> cases{
      {"0::/a\n", {{"a/cpu.max", "max 100000\n"}}, all},
      {"0::/a/b\n", {{"a/cpu.max", "50000 100000\n"}}, 1},
      {"0::/a\n", {{"a/cpu.max", "150000 100000\n"}}, std::min<size_t>(all, 2)},
      {"3:cpu,cpuacct:/a\n",
       {{"cpu/a/cpu.cfs_quota_us", "-1\n"}, {"cpu/a/cpu.cfs_period_us", "1000\n"}},
       all},
      {"4:cpuset:/b\n3:cpu,cpuacct:/a\n",
       {{"cpu/a/cpu.cfs_quota_us", "1000\n"}, {"cpu/a/cpu.cfs_period_us", "1000\n"}},
       1},
      {"3:cpuacct,cpu:/a\n",
       {{"cpu/a/cpu.cfs_quota_us", "1000\n"}, {"cpu/a/cpu.cfs_period_us", "1000\n"}},
       1},
  };
  for (const auto& [memberships, settings, count] : cases) {
    EXPECT_EQ(on_machine(os::usable_processors, memberships, settings), count) << memberships;
  }
}

}  // namespace
}  // namespace tallyho::testing
