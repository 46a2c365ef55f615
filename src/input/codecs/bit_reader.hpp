#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/bytes.hpp"

namespace tallyho::input {

// The bits of bytes that arrive in pieces, the highest first.
class BitReader {
 public:
  // It passes over the first `skipped` bits, which are fewer than 8.
  explicit BitReader(int skipped = 0) : count_(-skipped) {}

  // How many bits it has taken in advance.
  int count() const { return count_; }

  // Takes from `in` only what it needs to have `count` bits, up to 56. False if that is not enough.
  bool fill(std::string_view& in, int count) {
    for (; count_ < count && !in.empty(); count_ += 8, in.remove_prefix(1)) {
      bits_ |= uint64_t{static_cast<uint8_t>(in.front())} << (56 - count_);
    }
    return count_ >= count;
  }

  // The same, but faster, and it may then have up to 63 bits. Not before the first fill().
  bool fill_ahead(std::string_view& in, int count) {
    if (in.size() < sizeof bits_) return fill(in, count);
    bits_ |= std::byteswap(load<uint64_t>(in.data())) >> count_;
    in.remove_prefix((63 - count_) >> 3);
    count_ |= 56;
    return true;
  }

  uint64_t peek(int count) const { return bits_ >> (64 - count); }
  uint64_t take(int count) {
    const uint64_t taken = peek(count);
    bits_ <<= count;
    count_ -= count;
    return taken;
  }

 private:
  uint64_t bits_ = 0;
  int count_;
};

}  // namespace tallyho::input
