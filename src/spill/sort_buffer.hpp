// Sorts entries in memory by the bytes of their keys.
//
// What moves is an item of two words: some bytes of the key as a number, and the place of the entry. Items
// are sorted by radix, and only those that tie go back to their keys for the next bytes.
#pragma once

#include "spill/entry_codec.hpp"

namespace tallyho::spill {

// Seven bytes of a padded key, then how many it has (8 for more). Numbers compare as their keys do, and equal
// ones that end below 8 stand for equal keys.
inline uint64_t key_prefix(std::string_view key) {
  const uint64_t bytes = __builtin_bswap64(load<uint64_t>(key.data()));
  const uint64_t kept = ~(~uint64_t{0} >> (8 * std::min<size_t>(key.size(), 7)));
  return (bytes & kept) | std::min<size_t>(key.size(), 8);
}

class SortBuffer {
 public:
  SortBuffer(const EntryCodec& codec, size_t memory_limit, Budget& budget)
      : codec_(codec), memory_limit_(memory_limit), bytes_(budget, 0), items_(budget, 0) {}

  // False if there is no room.
  bool add(const Entry& entry) {
    const size_t longest = codec_.longest_preamble() + entry.key.size() + kPadding;
    if ((used_ + longest > bytes_.size() || size_ == capacity_) && !grow(longest)) return false;
    items_.as<Item>()[size_++] = {key_prefix(entry.key), used_};
    used_ = static_cast<size_t>(codec_.write(bytes_.data() + used_, entry) - bytes_.data());
    return true;
  }

  void sort();

  size_t size() const { return size_; }
  size_t bytes_used() const { return used_; }

  // For reading from first to last.
  Entry operator[](size_t index) const {
    constexpr size_t kLookAhead = 16;
    const Item* const items = items_.as<Item>().data();
    const char* const upcoming = bytes_.data() + items[std::min(index + kLookAhead, size_ - 1)].offset;
    __builtin_prefetch(upcoming);
    __builtin_prefetch(upcoming + 32);
    return codec_.read(bytes_.data() + items[index].offset);
  }

  void clear() { size_ = used_ = 0; }
  void release();

 private:
  struct Item {
    uint64_t prefix;
    uint64_t offset;
  };

  // Items whose keys agree in their first `depth` bytes, with as many more as scratch.
  struct Group {
    std::span<Item> items;
    Item* scratch;
    size_t depth;
  };

  bool grow(size_t entry_size);
  void sort(Group group) const;
  Group sort_all_but_largest_by_digit(const Group& group, uint64_t differences) const;
  Group sort_all_but_largest_by_insertion(const Group& group) const;
  void load_next_prefixes(Group& group) const;
  std::string_view key_of(const Item& item) const { return codec_.read(bytes_.data() + item.offset).key; }

  EntryCodec codec_;
  size_t memory_limit_;
  Block bytes_;
  Block items_;  // Twice the capacity: the second half is scratch.
  size_t used_ = 0;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace tallyho::spill
