#include "values/local_zone.hpp"

#include <ctime>

#include "os/time_zone.hpp"

namespace tallyho {

bool is_local_zone_name(std::string_view word) {
  // tzset() takes a lock, and may look at the zone's file.
  [[maybe_unused]] static const bool is_set = (tzset(), true);
  return word == tzname[0] || word == tzname[1];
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
  const auto clock_after = [begin = index * kStretch](int32_t seconds) {
    const std::time_t time = begin + seconds;
    std::tm clock{.tm_zone = ""};
    localtime_r(&time, &clock);
    return clock;
  };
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
