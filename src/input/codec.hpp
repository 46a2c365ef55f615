// The decompressors of codecs/ behind one small interface.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "memory/budget.hpp"

namespace tallyho::input {

// Windows that cannot be known before the run starts get this fraction of the budget.
constexpr size_t kUnforeseenCodecDivisor = 8;

// Serves the allocations of the libraries that unpack one input, up to a limit.
class CodecMemory {
 public:
  CodecMemory(Budget& budget, size_t limit) : budget_(budget), limit_(limit) {}

  // Null past the limit.
  void* allocate(size_t size) noexcept;
  void free(void* address) noexcept;

  size_t limit() const { return limit_; }
  // The most that was asked for at once, granted or not.
  size_t wanted() const { return wanted_; }
  bool refused() const { return refused_; }
  // Says what there was no memory for, and names a budget that would do.
  [[noreturn]] void fail_for(std::string_view name, std::string_view purpose) const;

 private:
  friend class Reservation;

  Budget& budget_;
  size_t limit_;
  size_t used_ = 0;
  size_t wanted_ = 0;
  bool refused_ = false;
  std::vector<Block> blocks_;
};

// A part of that limit, for a library that allocates by itself.
class Reservation {
 public:
  explicit Reservation(std::shared_ptr<CodecMemory> memory)
      : memory_(std::move(memory)), charge_(memory_->budget_, 0) {}
  Reservation(const Reservation&) = delete;
  ~Reservation() { memory_->used_ -= charge_.bytes(); }

  // Past the limit it fails, in the name of an archive.
  void resize(size_t size, std::string_view archive);

 private:
  std::shared_ptr<CodecMemory> memory_;
  Charge charge_;
};

// A place between two blocks, from which decoding can start afresh.
struct Seam {
  int bit = 0;           // From the start of the next byte. Negative if the codec has taken bits in advance.
  unsigned setting = 0;  // What the member's header says of all its blocks.
};

// Whole blocks that were decoded apart from their member, with their checksums verified.
struct Decoded {
  std::string_view bytes;
  uint64_t end = 0;      // In the compressed data, in bits.
  uint64_t receipt = 0;  // What the member's own check must know of them.
};

// Decodes the members of one compressed file, and verifies their checksums. Where a member has no independent
// blocks, it counts as one.
class Codec {
 public:
  enum class Outcome { more, at_seam, member_ended, failed };

  virtual ~Codec() = default;

  // Before each member. False if memory was refused.
  virtual bool start() = 0;
  // Drops from the front of `in` what it took, and from `out` what it filled.
  virtual Outcome decode(std::string_view& in, std::span<char>& out) = 0;

  // Where a block probably ends, in bits, judged from the `bytes` that it starts and from byte `from` on.
  // None if that takes more bytes, and 0 if more would not help. A wrong guess only costs time.
  virtual std::optional<uint64_t> guess_end(std::string_view bytes, size_t from) const = 0;
  // Takes the place of start(), to decode the block at the front of `bytes`. False if it cannot.
  virtual bool start_at(Seam /*seam*/, std::string_view /*bytes*/) { return start(); }

  // These three are for a codec that is at a seam.
  virtual Seam seam() const { return {}; }
  virtual uint64_t receipt() const { return 0; }
  // Goes on behind blocks that another codec has decoded. The next input is the byte in which they end.
  virtual Outcome pass(const Decoded& /*blocks*/) { return Outcome::member_ended; }
};

struct Compression {
  std::string_view name;
  std::string_view magic;  // With which a member starts.
  bool has_blocks;         // Independent ones, within a member.
  std::unique_ptr<Codec> (*make_codec)(CodecMemory&);
};

extern const Compression kGzip;
extern const Compression kZstd;
extern const Compression kXz;
extern const Compression kBzip2;

}  // namespace tallyho::input
