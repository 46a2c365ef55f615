#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "input/feed.hpp"
#include "live/growing_stream.hpp"

namespace tallyho::live {

// The records of one file or pipe, as they are written. It never waits for them. A compressed file is taken
// to be complete, and so is a baseline, whose writer is waited for.
class Tail {
 public:
  // `index` and `number` are as in Origin. `is_successor`: the input's name has stood for another file
  // before.
  Tail(os::File file, const Input& input, size_t index, size_t number, bool is_successor,
       const input::ReadPlan& plan, Budget& budget, Monitor& monitor);

  const input::Origin& origin() const { return origin_; }
  const std::string& name() const { return origin_.name; }
  GrowingStream& raw() { return *raw_; }
  // Whether next() is worth calling.
  bool look();
  // Ends the input with what has been written.
  void stop_following();

  // The next chunk that ends within the first `limit` bytes of the text, if one has arrived. `piece` needs
  // headroom and padding: see Framer.
  std::optional<input::Frame> next(const input::Recognizer& recognizer, std::span<char> piece,
                                   uint64_t limit);

  bool is_caught_up() const { return is_caught_up_; }
  bool is_baseline() const { return origin_.baseline; }
  bool ended() const { return ended_; }
  // Whether it is read only once: a pipe, a compressed file or a baseline.
  bool is_finite() const { return is_finite_; }
  // Why it ended at once, if it is optional and was passed over.
  std::optional<input::Omission> omission() const { return omission_; }
  // Whether lines have arrived, and their format is not yet recognised.
  bool is_format_unknown() const { return is_format_unknown_; }

 private:
  void start_decoding();
  void start_framing(const input::Recognizer& recognizer);
  std::optional<input::Frame> frame(std::span<char> piece, uint64_t limit);

  input::Origin origin_;
  const input::ReadPlan& plan_;
  Budget& budget_;
  GrowingStream* raw_ = nullptr;  // Owned by text_, or for a while by decoder_.
  std::unique_ptr<input::TextDecoder> decoder_;
  std::unique_ptr<input::Stream> text_;
  std::optional<input::Framer> framer_;
  std::optional<input::Omission> omission_;
  uint64_t offset_ = 0;  // In the text.
  bool may_start_with_zeros_;
  bool is_finite_ = false;
  bool is_decoding_ = false;
  bool is_format_unknown_ = false;
  bool is_caught_up_ = false;
  bool ended_ = false;
};

}  // namespace tallyho::live
