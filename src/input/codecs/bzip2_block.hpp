#pragma once

#include <array>
#include <span>

#include "input/codecs/burrows_wheeler.hpp"
#include "input/codecs/huffman.hpp"

namespace tallyho::input {

// Reads a block of bzip2, from behind its checksum to its end, and undoes all but the first stage of its
// compression. It can go on wherever the input runs out.
class Bzip2Block {
 public:
  enum class Status : uint8_t { hungry, done, corrupt };

  // There is room for as many entries as the block may have bytes, and `scratch` has as many.
  void start(std::span<uint32_t> entries, char* scratch);
  Status read(BitReader& bits, std::string_view& in);
  // Once it is done. The bytes are padded, and runs of four are still followed by a count.
  std::string_view text();

 private:
  static constexpr size_t kMostCodes = 6;

  // Each part is `done` when it has been read.
  Status read_header(BitReader& bits, std::string_view& in);
  Status read_alphabet(BitReader& bits, std::string_view& in);
  Status read_sizes(BitReader& bits, std::string_view& in);
  Status read_selectors(BitReader& bits, std::string_view& in);
  Status read_codes(BitReader& bits, std::string_view& in);
  Status read_symbols(BitReader& bits, std::string_view& in);

  // All that starts anew with a block.
  struct Progress {
    size_t part = 0;
    size_t step = 0;     // Within the part.
    size_t letters = 0;  // How many different bytes there are.
    size_t code = 0;     // The one that is being read.
    int length = -1;     // Of its latest symbol.
    size_t run = 0;      // Of the front byte, as far as it has been read.
    size_t run_digit = 1;
    size_t size = 0;
  };

  Progress at_;
  ByteCounts counts_;
  std::span<uint32_t> entries_;
  char* scratch_;
  bool is_randomised_;
  uint32_t origin_;
  uint16_t ranges_;  // Which sets of 16 bytes are used.
  size_t code_count_;
  size_t selector_count_;
  std::array<uint8_t, 256> recent_bytes_;  // The move-to-front lists.
  std::array<uint8_t, kMostCodes> recent_codes_;
  std::array<uint8_t, HuffmanCode::kMostSymbols> lengths_;
  std::array<HuffmanCode, kMostCodes> codes_;
  std::array<uint8_t, 1 << 15> selectors_;  // The code of each group of symbols.
};

}  // namespace tallyho::input
