#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "input/chunk.hpp"
#include "input/stream.hpp"
#include "memory/budget.hpp"

namespace tallyho::input {

// A record of up to this fraction of the budget always fits.
constexpr size_t kRecordDivisor = 64;

// How one input divides into records.
struct Framing {
  std::unique_ptr<Cutter> cutter;
  size_t header_size = 0;
  bool splittable = false;  // Reading may start at any line.
  size_t size_factor = 1;   // Its records may be this many times as long as the plan says.
};

// Recognises an input by its first bytes, or returns none to see more of them.
using Recognizer = std::function<std::optional<Framing>(std::string_view head, HeadEnd end)>;

// Shows `recognizer` more and more of a stream, and then skips the header. None if the stream pauses first.
std::optional<Framing> find_framing(Stream& stream, const std::string& name, size_t longest_record,
                                    const Recognizer& recognizer);

struct Frame {
  Chunk chunk;
  bool last = false;    // Of its input.
  std::string problem;  // Why the record that would start this chunk ends the run; then it is the last.
  Block storage;        // Holds the text, unless that lies in the caller's piece.
};

// Makes chunks of whole records out of the consecutive pieces of one input. The unfinished record at the end
// of one piece is copied in front of the next, so most bytes never move.
class Framer {
 public:
  // Every piece has `headroom` writable bytes before it, and padding behind.
  Framer(size_t input, std::unique_ptr<Cutter> cutter, size_t headroom, size_t longest_record,
         Budget& budget);

  // None where no record ends in the piece.
  std::optional<Frame> add(std::span<char> piece);
  Frame finish();
  // Frees what the unfinished record does not need, for an input that will be idle.
  void trim() {
    if (carried_size_ == 0) carried_.resize(0);
  }

 private:
  void carry(std::string_view bytes);
  Frame make_frame(std::string_view text);
  Frame mended_frame(std::span<char> text);
  Frame refusal();

  size_t input_;
  std::unique_ptr<Cutter> cutter_;
  size_t headroom_;
  size_t longest_record_;
  Budget& budget_;
  uint64_t sequence_ = 0;
  Context context_;
  Block carried_;
  size_t carried_size_ = 0;  // Past longest_record_ the bytes are only counted, for the message.
  char first_carried_ = 0;
};

}  // namespace tallyho::input
