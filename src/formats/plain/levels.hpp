// The words by which logs say how grave a record is.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"

namespace tallyho::formats {

struct Level {
  std::string_view name;   // In lower case, and padded. Empty if the word is no level.
  bool is_common = false;  // It is hardly anything else at the start of a line, as "system" or "note" may be.
};

// Looks up the run of letters that a text starts with, without a branch on which word it is.
class Levels {
 public:
  static constexpr size_t kLongest = 15;

  struct Found {
    const Level* level;  // Null if there is none.
    size_t size;         // Of the run, up to kLongest + 1.
  };

  [[gnu::always_inline]] static Found at_start_of(const char* padded) {
    Key key{load<uint64_t>(padded), 0};
    size_t size = keep_letters(key[0]);
    if (size == 8) [[unlikely]] {
      size += keep_letters(key[1] = load<uint64_t>(padded + 8));
    }
    const Slot& slot = kTable.slots[kTable.slot_of(key)];
    return {slot.key[0] == key[0] && slot.key[1] == key[1] && size != 0 ? &slot.level : nullptr, size};
  }

  // Of syslog's priority.
  static std::string_view of_priority(unsigned priority);

 private:
  using Key = std::array<uint64_t, 2>;

  struct Slot {
    Key key{};
    Level level;
  };

  // A perfect hash table.
  struct Table {
    static constexpr int kBits = 8;

    consteval Table();
    constexpr size_t slot_of(const Key& key) const { return (key[0] + key[1]) * factor >> (64 - kBits); }

    uint64_t factor = 0;
    std::array<Slot, 1 << kBits> slots;
  };

  // Leaves the leading letters of eight bytes, in lower case, and returns their number.
  [[gnu::always_inline]] static size_t keep_letters(uint64_t& bytes) {
    constexpr uint64_t kEach = 0x0101'0101'0101'0101;
    const uint64_t lower = (bytes | 0x20 * kEach) & 0x7F * kEach;
    const uint64_t letters = (lower + (0x80 - 'a') * kEach) & ~(lower + (0x7F - 'z') * kEach) & ~bytes;
    const uint64_t others = ~letters & 0x80 * kEach;
    bytes = lower & (((others & -others) >> 7) - 1);
    return static_cast<size_t>(std::countr_zero(others)) / 8;
  }

  static const Table kTable;
};

}  // namespace tallyho::formats
