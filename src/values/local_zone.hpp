#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <limits>
#include <optional>
#include <string_view>

namespace tallyho {

constexpr int64_t kSecondsInDay = 86'400;

// An abbreviation, such as CEST, or none.
class ZoneName {
 public:
  ZoneName() = default;
  explicit ZoneName(std::string_view letters) { letters.copy(letters_.data(), letters_.size()); }

  explicit operator bool() const { return letters_[0] != 0; }
  bool operator==(const ZoneName&) const = default;

 private:
  std::array<char, 4> letters_{};  // No zone in use has more.
};

// Whether the local zone calls its standard or its summer time so.
bool is_local_zone_name(std::string_view word);

// What the local clock shows at a Unix time.
std::tm local_clock(int64_t seconds);

// One thread's view of the local time zone. libc takes a lock for each conversion, so this asks it about
// a stretch of three days at a time, in which the clock is taken to change at most once. It throws an Error
// if $TZ names no zone.
class LocalZone {
 public:
  // The clock is `offset` seconds ahead of UTC from `begin` to just before `end`, and maybe for longer.
  struct Period {
    int64_t begin;
    int64_t end;
    int32_t offset;
    ZoneName name;
  };

  Period period(int64_t time) {
    const int64_t index = time >> kStretchBits;
    Stretch& stretch = stretches_[static_cast<uint64_t>(index) % stretches_.size()];
    if (stretch.index != index) stretch = look_up(index);
    const int64_t begin = index * kStretch;
    const int64_t change = begin + stretch.change;
    return time < change ? Period{begin, change, stretch.before, stretch.name_before}
                         : Period{change, begin + kStretch, stretch.after, stretch.name_after};
  }

  int32_t offset(int64_t time) { return period(time).offset; }

  // When the local clock showed `clock`: the first time if it did so twice, and by the old offset if never.
  int64_t time_of(int64_t clock) {
    const int32_t before = offset(clock - kSecondsInDay);
    const int32_t after = offset(clock - before);
    return after == before || offset(clock - after) != after ? clock - before : clock - after;
  }

  // The same for a clock that names its zone. Nothing unless the local zone has that name in that year.
  std::optional<int64_t> time_of(int64_t clock, ZoneName name);

 private:
  static constexpr int kStretchBits = 18;
  static constexpr int64_t kStretch = int64_t{1} << kStretchBits;

  struct Stretch {
    int32_t index = std::numeric_limits<int32_t>::min();
    int32_t change = 0;  // From its beginning.
    int32_t before = 0;
    int32_t after = 0;
    ZoneName name_before;
    ZoneName name_after;
  };

  Stretch look_up(int64_t index);

  std::array<Stretch, 128> stretches_;
  bool checked_ = false;
};

}  // namespace tallyho
