#include "values/local_zone.hpp"

#include <algorithm>
#include <mutex>
#include <string>

#include "os/time_zone.hpp"

namespace tallyho {

namespace {

// localtime_r() rewrites tzname for the time that it converts, so the names are copied before its first call.
const std::array<std::string, 2>& local_zone_names() {
  static const std::array<std::string, 2> names = (tzset(), std::array<std::string, 2>{tzname[0], tzname[1]});
  return names;
}

}  // namespace

bool is_local_zone_name(std::string_view word) { return std::ranges::contains(local_zone_names(), word); }

std::tm local_clock(int64_t seconds) {
  local_zone_names();
  const std::time_t time = seconds;
  std::tm clock{.tm_zone = ""};
  // libc has a lock of its own, but ThreadSanitizer does not see that it guards the text of `tm_zone`.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  localtime_r(&time, &clock);
  return clock;
}

std::optional<int64_t> LocalZone::time_of(int64_t clock, ZoneName name) {
  // Summer time may be named in winter, and the other way round.
  for (const int64_t days : {0, 1, -1, 91, -91, 182, -182}) {
    const Period near = period(time_of(clock) + days * kSecondsInDay);
    if (near.name == name) return clock - near.offset;
  }
  return std::nullopt;
}

LocalZone::Stretch LocalZone::look_up(int64_t index) {
  if (!checked_) os::check_time_zone();
  checked_ = true;
  const auto clock_after = [&](int32_t seconds) { return local_clock(index * kStretch + seconds); };
  const std::tm first = clock_after(0);
  const std::tm last = clock_after(kStretch - 1);
  Stretch stretch{.index = static_cast<int32_t>(index),
                  .change = kStretch,
                  .before = static_cast<int32_t>(first.tm_gmtoff),
                  .after = static_cast<int32_t>(last.tm_gmtoff),
                  .name_before = ZoneName(first.tm_zone),
                  .name_after = ZoneName(last.tm_zone)};
  if (stretch.before == stretch.after) return stretch;
  for (int32_t step = kStretch / 2; step > 0; step /= 2) {
    if (clock_after(stretch.change - step).tm_gmtoff != stretch.before) stretch.change -= step;
  }
  return stretch;
}

}  // namespace tallyho
