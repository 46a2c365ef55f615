// libbz2 can neither start at a block nor say where one ends, and spends most of its time waiting for memory.
#include <isa-l/crc.h>

#include <bit>
#include <bitset>
#include <new>
#include <utility>

#include "input/codecs/bzip2_block.hpp"
#include "input/codecs/library.hpp"
#include "input/codecs/run_expander.hpp"

namespace tallyho::input {
namespace {

constexpr int kBzip2MarkBits = 48;
constexpr uint64_t kBzip2BlockMark = 0x3141'5926'5359;
constexpr uint64_t kBzip2EndMark = 0x1772'4538'5090;

// A mark starts at any bit, but always fills the next five bytes. So one pair of bytes in four tells where to
// look closer.
std::optional<uint64_t> find_block_mark(std::string_view bytes, size_t from) {
  static constexpr auto kPairs = [] {
    std::bitset<1 << 16> pairs;
    for (int shift = 0; shift < 32; ++shift) {
      pairs[std::byteswap(static_cast<uint16_t>(kBzip2BlockMark >> shift))] = true;
    }
    return pairs;
  }();
  for (size_t at = from + 4; at + 8 <= bytes.size(); at += 4) {
    if (!kPairs[load<uint16_t>(&bytes[at])]) continue;
    for (uint64_t bit = 8 * (at - 4); bit < 8 * at; ++bit) {
      const uint64_t bits = std::byteswap(load<uint64_t>(&bytes[bit / 8])) << bit % 8;
      if (bits >> (64 - kBzip2MarkBits) == kBzip2BlockMark) return bit;
    }
  }
  return std::nullopt;
}

class Bzip2Codec final : public Codec {
 public:
  explicit Bzip2Codec(CodecMemory& memory) : memory_(memory) {}
  Bzip2Codec(const Bzip2Codec&) = delete;
  ~Bzip2Codec() override { memory_.free(block_); }

  bool start() override {
    bits_ = BitReader();
    part_ = Part::header;
    stream_checksum_ = 0;
    return true;
  }

  Outcome decode(std::string_view& in, std::span<char>& out) override {
    for (;;) {
      const Part part = part_;
      const Outcome outcome = read_part(in, out);
      if (outcome != Outcome::more || part_ == part) return outcome;
    }
  }

  std::optional<uint64_t> guess_end(std::string_view bytes, size_t from) const override {
    return find_block_mark(bytes, from);
  }

  bool start_at(Seam seam, std::string_view /*bytes*/) override {
    bits_ = BitReader(seam.bit);
    part_ = Part::mark;
    return set_level(seam.setting);
  }

  Seam seam() const override { return {-bits_.count(), level_}; }
  uint64_t receipt() const override { return checksum_; }

  Outcome pass(const Decoded& blocks) override {
    bits_ = BitReader(static_cast<int>(blocks.end % 8));
    return end_block(static_cast<uint32_t>(blocks.receipt));
  }

 private:
  enum class Part : uint8_t { header, mark, checksum, block, text, trailer };

  static constexpr size_t kBytesALevel = kLongestColumn / 9;

  Outcome read_part(std::string_view& in, std::span<char>& out) {
    switch (part_) {
      case Part::header: return bits_.fill(in, 32) ? read_header() : Outcome::more;
      case Part::mark: return bits_.fill(in, kBzip2MarkBits) ? read_mark() : Outcome::more;
      case Part::checksum: return bits_.fill(in, 32) ? start_block() : Outcome::more;
      case Part::block: return read_block(in);
      case Part::text: return write_text(out);
      case Part::trailer:
        return bits_.fill(in, 32) ? step_of(bits_.take(32) == stream_checksum_, false) : Outcome::more;
    }
    std::unreachable();
  }

  Outcome read_header() {
    constexpr uint64_t kMagic = 'B' << 16 | 'Z' << 8 | 'h';
    part_ = Part::mark;
    const bool is_sound = bits_.take(24) == kMagic && set_level(static_cast<unsigned>(bits_.take(8) - '0'));
    return is_sound ? Outcome::at_seam : Outcome::failed;
  }

  // One allocation has the block, its column with padding, and a scratch byte for each entry.
  bool set_level(unsigned level) {
    if (level < 1 || level > 9) return false;
    if (level == level_ && block_ != nullptr) return true;
    level_ = level;
    memory_.free(block_);
    void* const memory = memory_.allocate(sizeof(Bzip2Block) + level * kBytesALevel * 5 + kPadding);
    block_ = memory == nullptr ? nullptr : new (memory) Bzip2Block;
    return block_ != nullptr;
  }

  Outcome read_mark() {
    const uint64_t mark = bits_.take(kBzip2MarkBits);
    part_ = mark == kBzip2BlockMark ? Part::checksum : Part::trailer;
    return step_of(false, mark == kBzip2BlockMark || mark == kBzip2EndMark);
  }

  Outcome start_block() {
    expected_checksum_ = static_cast<uint32_t>(bits_.take(32));
    checksum_ = 0;
    const std::span column(reinterpret_cast<uint32_t*>(block_ + 1), level_ * kBytesALevel);
    block_->start(column, reinterpret_cast<char*>(column.data()) + column.size_bytes() + kPadding);
    part_ = Part::block;
    return Outcome::more;
  }

  Outcome read_block(std::string_view& in) {
    const Bzip2Block::Status status = block_->read(bits_, in);
    if (status == Bzip2Block::Status::done) {
      runs_ = RunExpander(block_->text());
      part_ = Part::text;
    }
    return step_of(false, status != Bzip2Block::Status::corrupt);
  }

  Outcome write_text(std::span<char>& out) {
    const std::span<char> room = out;
    if (!runs_.expand(out)) return Outcome::failed;
    checksum_ = crc32_ieee(checksum_, reinterpret_cast<uint8_t*>(room.data()), room.size() - out.size());
    if (!runs_.ended()) return Outcome::more;
    return checksum_ == expected_checksum_ ? end_block(checksum_) : Outcome::failed;
  }

  Outcome end_block(uint32_t checksum) {
    stream_checksum_ = std::rotl(stream_checksum_, 1) ^ checksum;
    part_ = Part::mark;
    return Outcome::at_seam;
  }

  CodecMemory& memory_;
  BitReader bits_;
  Part part_ = Part::header;
  unsigned level_ = 0;
  Bzip2Block* block_ = nullptr;
  RunExpander runs_;
  uint32_t checksum_ = 0;  // Of the block.
  uint32_t expected_checksum_ = 0;
  uint32_t stream_checksum_ = 0;
};

}  // namespace

constinit const Compression kBzip2{"bzip2", "BZh", true, make_codec<Bzip2Codec>};

}  // namespace tallyho::input
