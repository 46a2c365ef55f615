// Recognises compressed data, and takes the compression off, however many times it was put on.
#pragma once

#include <memory>
#include <string>

#include "input/codec.hpp"
#include "input/stream.hpp"
#include "input/unpack_queue.hpp"

namespace tallyho::input {

// What a gzip decompressor takes, whatever the file.
constexpr size_t kGzipMemory = size_t{88} << 10;

// Also true of a stream that was cut inside `magic`, unless only one byte is left.
bool has_magic(Stream& stream, std::string_view magic);

// Null if the stream is not compressed. Consumes nothing.
const Compression* compression_of(Stream& stream);

// Stacks decompressors on one stream. They share one limit of memory.
class Unpacker {
 public:
  // A compressed file can be made to hold itself, so there has to be a limit.
  static constexpr size_t kMostLayers = 4;

  Unpacker(std::string name, size_t buffer_size, size_t memory, Budget& budget)
      : Unpacker(std::move(name), buffer_size, std::make_shared<CodecMemory>(budget, memory), budget) {}
  // With a `queue`, which must outlive the streams, other threads decode blocks ahead.
  Unpacker(std::string name, size_t buffer_size, std::shared_ptr<CodecMemory> memory, Budget& budget,
           UnpackQueue* queue = nullptr)
      : name_(std::move(name)),
        buffer_size_(buffer_size),
        budget_(budget),
        memory_(std::move(memory)),
        queue_(queue) {}

  // Replaces `stream` with its decompressed bytes, or returns false if it is not compressed.
  bool unpack_once(std::unique_ptr<Stream>& stream);
  void unpack(std::unique_ptr<Stream>& stream) {
    while (unpack_once(stream)) {
    }
  }
  // What unpack_once() would add to the memory, for the first member. Consumes nothing.
  size_t memory_to_unpack(Stream& stream) const;

  size_t layers() const { return layers_; }

 private:
  std::string name_;
  size_t buffer_size_;
  Budget& budget_;
  std::shared_ptr<CodecMemory> memory_;
  UnpackQueue* queue_;
  size_t layers_ = 0;
};

}  // namespace tallyho::input
