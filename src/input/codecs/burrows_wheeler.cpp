// Each row leads to the row of the byte before it, far away in memory, so a single walk would wait for the
// cache at every step. This one cuts the walk into legs at evenly spaced rows, walks many legs at once, and
// puts them in order afterwards.
#include "input/codecs/burrows_wheeler.hpp"

#include <algorithm>
#include <numeric>

namespace tallyho::input {
namespace {

class ColumnWalk {
 public:
  ColumnWalk(std::span<const uint32_t> column, const ByteCounts& counts, uint32_t origin, char* scratch)
      : column_(column.data()),
        origin_(origin),
        scratch_(scratch),
        leg_count_(static_cast<uint32_t>((column.size() - origin % kSpacing + kSpacing - 1) / kSpacing)) {
    std::exclusive_scan(counts.begin(), counts.end(), first_rows_.begin(), 0U);
    for (uint32_t leg = 0; leg < leg_count_; ++leg) legs_[leg].row = leg * kSpacing + origin % kSpacing;
    uint32_t used = leg_count_ < kLanes ? 0 : walk_together();
    for (Leg& leg : std::span(legs_).first(leg_count_)) used = finish_alone(leg, used);
  }

  // A text that repeats itself comes back to its origin early, and goes round again.
  void write(std::span<char> text) const {
    char* end = text.data() + text.size();
    const auto prepend = [&](Stretch stretch, size_t stride) {
      const char* const bytes = scratch_ + stretch.begin;
      const size_t size = std::min<size_t>(stretch.size, end - text.data());
      for (size_t i = 0; i < size; ++i) *--end = bytes[i * stride];
    };
    for (uint32_t row = origin_; end != text.data();) {
      const Leg& leg = legs_[row / kSpacing];
      prepend(leg.together, kLanes);
      prepend(leg.alone, 1);
      row = leg.row;
    }
  }

 private:
  static constexpr uint32_t kSpacing = 1024;
  static constexpr uint32_t kLanes = 16;

  // Of the scratch memory.
  struct Stretch {
    uint32_t begin = 0;
    uint32_t size = 0;
  };

  struct Leg {
    uint32_t row = 0;  // How far it has come. In the end, the start of the next leg.
    Stretch together;
    Stretch alone;
  };

  bool starts_leg(uint32_t row) const { return (row ^ origin_) % kSpacing == 0; }

  // The lanes' bytes are interleaved. It stops when a lane finds no leg left, and returns the memory used.
  uint32_t walk_together() {
    std::array<uint32_t, kLanes> rows;
    std::array<Leg*, kLanes> legs;
    uint32_t legs_begun = 0;
    const auto begin_leg = [&](uint32_t lane, uint32_t at) {
      legs[lane] = legs_begun < leg_count_ ? &legs_[legs_begun++] : nullptr;
      if (legs[lane] == nullptr) return false;
      legs[lane]->together.begin = at + lane;
      rows[lane] = legs[lane]->row;
      return true;
    };
    const auto leave_leg = [&](uint32_t lane, uint32_t at) {
      legs[lane]->row = rows[lane];
      legs[lane]->together.size = (at + lane - legs[lane]->together.begin) / kLanes;
    };

    for (uint32_t lane = 0; lane < kLanes; ++lane) begin_leg(lane, 0);
    // Copies, which the writing of bytes cannot change.
    const uint32_t* const column = column_;
    const uint32_t origin = origin_;
    char* const scratch = scratch_;
    uint32_t used = 0;
    for (bool is_full = true; is_full; used += kLanes) {
#pragma GCC unroll 16
      for (uint32_t lane = 0; lane < kLanes; ++lane) {
        const uint32_t entry = column[rows[lane]];
        const uint32_t row = rows[lane] = row_before(entry);
        scratch[size_t{used} + lane] = static_cast<char>(entry);
        if ((row ^ origin) % kSpacing != 0) {
          [[likely]] continue;
        }
        leave_leg(lane, used + kLanes);
        is_full &= begin_leg(lane, used + kLanes);
      }
    }
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      if (legs[lane] != nullptr) leave_leg(lane, used);
    }
    return used;
  }

  uint32_t finish_alone(Leg& leg, uint32_t used) {
    if (leg.together.size != 0 && starts_leg(leg.row)) return used;
    const uint32_t begin = used;
    uint32_t row = leg.row;
    do {
      const uint32_t entry = column_[row];
      scratch_[used++] = static_cast<char>(entry);
      row = row_before(entry);
    } while (!starts_leg(row));
    leg.row = row;
    leg.alone = {begin, used - begin};
    return used;
  }

  uint32_t row_before(uint32_t entry) const { return first_rows_[entry & 0xFF] + (entry >> 8); }

  const uint32_t* column_;
  uint32_t origin_;
  char* scratch_;
  uint32_t leg_count_;
  ByteCounts first_rows_;  // Of those that start with each byte.
  std::array<Leg, kLongestColumn / kSpacing + 1> legs_;
};

}  // namespace

std::span<char> invert_burrows_wheeler(std::span<uint32_t> column, const ByteCounts& counts, uint32_t origin,
                                       char* scratch) {
  const std::span text(reinterpret_cast<char*>(column.data()), column.size());
  ColumnWalk(column, counts, origin, scratch).write(text);
  return text;
}

}  // namespace tallyho::input
