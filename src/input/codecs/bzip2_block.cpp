#include "input/codecs/bzip2_block.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include "input/codecs/bzip2_random.hpp"

namespace tallyho::input {
namespace {

// A move-to-front list of bytes. Most moves are among the first eight, which stay in a register.
class RecentBytes {
 public:
  explicit RecentBytes(uint8_t* bytes) : bytes_(bytes) { std::memcpy(&first_, bytes_, sizeof first_); }
  RecentBytes(const RecentBytes&) = delete;
  ~RecentBytes() { std::memcpy(bytes_, &first_, sizeof first_); }

  uint8_t front() const { return static_cast<uint8_t>(first_); }

  void move_to_front(size_t index) {
    constexpr size_t kFirst = sizeof first_;
    if (index < kFirst) {
      const uint64_t staying = ~uint64_t{0xFF} << (8 * index);
      first_ = (first_ & staying) | (first_ << 8 & ~staying) | (first_ >> (8 * index) & 0xFF);
      return;
    }
    const uint8_t byte = bytes_[index];
    std::memmove(bytes_ + kFirst + 1, bytes_ + kFirst, index - kFirst);
    bytes_[kFirst] = static_cast<uint8_t>(first_ >> 56);
    first_ = first_ << 8 | byte;
  }

 private:
  uint8_t* bytes_;
  uint64_t first_ = 0;
};

}  // namespace

void Bzip2Block::start(std::span<uint32_t> entries, char* scratch) {
  at_ = {};
  counts_ = {};
  entries_ = entries;
  scratch_ = scratch;
}

Bzip2Block::Status Bzip2Block::read(BitReader& bits, std::string_view& in) {
  static constexpr std::array kParts{&Bzip2Block::read_header, &Bzip2Block::read_alphabet,
                                     &Bzip2Block::read_sizes,  &Bzip2Block::read_selectors,
                                     &Bzip2Block::read_codes,  &Bzip2Block::read_symbols};
  for (; at_.part < kParts.size(); ++at_.part, at_.step = 0) {
    if (const Status status = (this->*kParts[at_.part])(bits, in); status != Status::done) return status;
  }
  return origin_ < at_.size ? Status::done : Status::corrupt;
}

std::string_view Bzip2Block::text() {
  const std::span<char> text = invert_burrows_wheeler(entries_.first(at_.size), counts_, origin_, scratch_);
  if (is_randomised_) undo_randomising(text);
  return std::string_view(text);
}

Bzip2Block::Status Bzip2Block::read_header(BitReader& bits, std::string_view& in) {
  if (!bits.fill(in, 1 + 24 + 16)) return Status::hungry;
  is_randomised_ = bits.take(1) != 0;
  origin_ = static_cast<uint32_t>(bits.take(24));
  ranges_ = static_cast<uint16_t>(bits.take(16));
  return Status::done;
}

Bzip2Block::Status Bzip2Block::read_alphabet(BitReader& bits, std::string_view& in) {
  for (; at_.step < 256; ++at_.step) {
    if ((ranges_ & 0x8000U >> at_.step / 16) == 0) continue;
    if (!bits.fill(in, 1)) return Status::hungry;
    if (bits.take(1) != 0) recent_bytes_[at_.letters++] = static_cast<uint8_t>(at_.step);
  }
  return at_.letters != 0 ? Status::done : Status::corrupt;
}

Bzip2Block::Status Bzip2Block::read_sizes(BitReader& bits, std::string_view& in) {
  if (!bits.fill(in, 3 + 15)) return Status::hungry;
  code_count_ = bits.take(3);
  selector_count_ = bits.take(15);
  std::ranges::iota(recent_codes_, 0);
  return code_count_ >= 2 && code_count_ <= kMostCodes ? Status::done : Status::corrupt;
}

// Each is a place in the list of recent codes, in unary.
Bzip2Block::Status Bzip2Block::read_selectors(BitReader& bits, std::string_view& in) {
  for (; at_.step < selector_count_; ++at_.step) {
    if (!bits.fill(in, 8)) return Status::hungry;
    const int place = std::countl_one(static_cast<uint8_t>(bits.peek(8)));
    if (std::cmp_greater_equal(place, code_count_)) return Status::corrupt;
    bits.take(place + 1);
    for (int i = place; i > 0; --i) std::swap(recent_codes_[i], recent_codes_[i - 1]);
    selectors_[at_.step] = recent_codes_[0];
  }
  return Status::done;
}

// A code is a first length, and the steps up or down that lead to each symbol's.
Bzip2Block::Status Bzip2Block::read_codes(BitReader& bits, std::string_view& in) {
  const size_t symbols = at_.letters + 2;
  while (at_.code < code_count_) {
    if (!bits.fill(in, 5 + 2)) return Status::hungry;
    if (at_.length < 0) at_.length = static_cast<int>(bits.take(5));
    if (at_.length < 1 || at_.length > HuffmanCode::kLongest) return Status::corrupt;
    if (bits.take(1) != 0) {
      at_.length += bits.take(1) == 0 ? 1 : -1;
      continue;
    }
    lengths_[at_.step++] = static_cast<uint8_t>(at_.length);
    if (at_.step < symbols) continue;
    codes_[at_.code++].assign(std::span(lengths_).first(symbols));
    at_.step = 0;
    at_.length = -1;
  }
  return Status::done;
}

// Symbols 0 and 1 are digits of a run of the front byte, the last one ends the block, and each other one
// moves a byte to the front. It works on copies, which the compiler can keep in registers.
Bzip2Block::Status Bzip2Block::read_symbols(BitReader& shared_bits, std::string_view& shared_in) {
  constexpr size_t kGroupSize = 50;
  BitReader bits = shared_bits;
  std::string_view in = shared_in;
  Progress at = at_;
  RecentBytes recent(recent_bytes_.data());
  const std::span<uint32_t> entries = entries_;
  const auto append = [&](size_t count) {
    if (count > entries.size() - at.size) return false;
    const uint8_t byte = recent.front();
    const uint32_t earlier = std::exchange(counts_[byte], counts_[byte] + count);
    write_column_run(entries.data() + at.size, byte, earlier, count);
    at.size += count;
    return true;
  };

  Status status = Status::hungry;
  for (; status == Status::hungry && bits.fill_ahead(in, HuffmanCode::kLongest); ++at.step) {
    const size_t group = at.step / kGroupSize;
    if (group >= selector_count_) return Status::corrupt;
    const unsigned symbol = codes_[selectors_[group]].take_symbol(bits);
    if (symbol <= 1) {
      at.run += at.run_digit << symbol;
      at.run_digit *= 2;
      if (at.run > entries.size()) return Status::corrupt;
      continue;
    }
    if (symbol == HuffmanCode::kInvalid || !append(at.run)) return Status::corrupt;
    at.run = at.run_digit = 1;
    if (symbol > at.letters) {
      status = Status::done;
    } else {
      recent.move_to_front(symbol - 1);
    }
  }
  shared_bits = bits;
  shared_in = in;
  at_ = at;
  return status;
}

}  // namespace tallyho::input
