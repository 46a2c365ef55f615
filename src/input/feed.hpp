#pragma once

#include <memory>
#include <optional>
#include <span>

#include "input/decode.hpp"
#include "input/framer.hpp"
#include "input/texts.hpp"

namespace tallyho::input {

struct ReadPlan {
  size_t chunk_size = 0;
  size_t headroom = 0;
  size_t longest_record = 0;
  size_t buffers = 1;
  size_t open_inputs = 1;
  Decoding decoding;
  UnpackPlan unpacking;
};

// The records of one text, past its header, as numbered pieces. A plain file's pieces can be read in
// any order and at once; those of any other, one at a time and in order.
class Feed {
 public:
  Feed(Text text, const Recognizer& recognizer, const ReadPlan& plan, Budget& budget);

  bool is_sequential() const { return !extent_; }
  // A piece that is shorter than a chunk is the last. `into` has the size of a chunk.
  size_t read(uint64_t piece, std::span<char> into);
  // Known beforehand only for a plain file.
  bool is_last(uint64_t piece) const {
    return extent_ && (piece + 1) * chunk_size_ > extent_->end - extent_->begin;
  }

  Framer& framer() { return *framer_; }

 private:
  uint64_t record_start_from(uint64_t offset, const Cutter& cutter) const;
  uint64_t line_start_from(uint64_t offset) const;

  size_t chunk_size_;
  std::unique_ptr<Stream> text_;
  FileStream* file_;  // The same as text_, where there is an extent.
  std::optional<FileExtent> extent_;
  std::optional<Framer> framer_;
};

}  // namespace tallyho::input
