// The decompression libraries behind one small interface.
#pragma once

#include <memory>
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

// Decodes the members of one compressed file, and verifies their checksums.
class Codec {
 public:
  enum class Outcome { more, member_ended, failed };

  virtual ~Codec() = default;

  // Before each member. False if memory was refused.
  virtual bool start() = 0;
  // Drops from the front of `in` what it took, and from `out` what it filled.
  virtual Outcome decode(std::string_view& in, std::span<char>& out) = 0;
};

struct Compression {
  std::string_view name;
  std::string_view magic;  // With which a member starts.
  std::unique_ptr<Codec> (*make_codec)(CodecMemory&);
};

extern const Compression kGzip;
extern const Compression kZstd;
extern const Compression kXz;
extern const Compression kBzip2;

}  // namespace tallyho::input
