#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "input/codecs/bit_reader.hpp"

namespace tallyho::input {

// A canonical Huffman code of bzip2. It need not be complete, nor even possible, as long as what is used is.
class HuffmanCode {
 public:
  static constexpr int kLongest = 20;
  static constexpr size_t kMostSymbols = 258;
  static constexpr unsigned kInvalid = UINT16_MAX;

  // Each symbol's length is from 1 to kLongest.
  void assign(std::span<const uint8_t> lengths) {
    short_codes_ = {};
    uint32_t code = 0;
    uint16_t rank = 0;
    for (int length = 1; length <= kLongest; ++length, code *= 2) {
      groups_[length] = {code, rank, 0};
      for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
        if (lengths[symbol] != length) continue;
        if (length <= kShort && code >> length == 0) {
          std::fill_n(&short_codes_[code << (kShort - length)], 1 << (kShort - length),
                      static_cast<uint16_t>(symbol << kLengthBits | length));
        }
        symbols_[rank++] = static_cast<uint16_t>(symbol);
        ++groups_[length].size;
        ++code;
      }
    }
  }

  // `bits` has kLongest or more.
  unsigned take_symbol(BitReader& bits) const {
    if (const unsigned entry = short_codes_[bits.peek(kShort)]; entry != 0) [[likely]] {
      bits.take(static_cast<int>(entry % (1U << kLengthBits)));
      return entry >> kLengthBits;
    }
    for (int length = kShort + 1; length <= kLongest; ++length) {
      const Group& group = groups_[length];
      if (bits.peek(length) - group.first_code < group.size) {
        return symbols_[group.first_rank + (bits.take(length) - group.first_code)];
      }
    }
    return kInvalid;
  }

 private:
  static constexpr int kShort = 10;
  static constexpr int kLengthBits = 4;

  // The codes of one length.
  struct Group {
    uint32_t first_code;
    uint16_t first_rank;
    uint16_t size;
  };

  std::array<uint16_t, 1 << kShort> short_codes_;  // A symbol and its length, by the next bits.
  std::array<Group, kLongest + 1> groups_;
  std::array<uint16_t, kMostSymbols> symbols_;  // By rank.
};

}  // namespace tallyho::input
