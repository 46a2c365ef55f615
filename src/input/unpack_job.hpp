#pragma once

#include <atomic>
#include <optional>

#include "input/codec.hpp"

namespace tallyho::input {

// Decodes from a place where a block probably starts, in memory of its own. It keeps only whole blocks with
// sound checksums, and never fails: the decompressor meets any error itself, in its turn. It can be used
// again.
class UnpackJob {
 public:
  // Of the compressed data, in bits.
  struct Span {
    uint64_t begin = 0;
    uint64_t end = 0;
    unsigned setting = 0;  // As in Seam.
  };

  // `codec_memory` limits a part of `memory`.
  UnpackJob(const Compression& compression, size_t memory, size_t codec_memory, os::System& system)
      : compression_(compression), budget_(memory, system), codec_memory_(budget_, codec_memory) {}

  // It copies the bytes, whose first has the span's first bit.
  void assign(Span span, std::string_view bytes);
  void run() noexcept;
  // May be called while it runs.
  void cancel() { is_cancelled_ = true; }

  const Span& span() const { return span_; }
  const std::optional<Decoded>& decoded() const { return decoded_; }
  bool lacked_memory() const { return lacked_memory_; }
  size_t peak_memory() const { return budget_.peak(); }

 private:
  void decode();
  std::span<char> room_behind(size_t size);

  const Compression& compression_;
  Budget budget_;
  CodecMemory codec_memory_;
  std::unique_ptr<Codec> codec_;
  Block input_memory_{budget_, 0};
  Block output_{budget_, 0};
  Span span_;
  std::string_view input_;
  std::optional<Decoded> decoded_;
  bool lacked_memory_ = false;
  std::atomic<bool> is_cancelled_ = false;
};

}  // namespace tallyho::input
