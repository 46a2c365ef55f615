#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tallyho::input {

// What a format must know of the text before a chunk, such as W3C's latest #Fields line. Often null.
using Context = std::shared_ptr<const std::string>;

// Whole records of one input, padded. Only an input's last chunk may lack a final line break.
struct Chunk {
  std::string_view text;
  size_t input = 0;       // Its index among the run's inputs.
  uint64_t sequence = 0;  // Counts an input's chunks from 0.
  Context context;
};

// What follows the first bytes of an input, by which its format is recognised.
enum class HeadEnd {
  more,    // More bytes can be had now.
  paused,  // A live pipe has nothing more for now.
  end,     // The input ends here.
};

// Finds where the records of one input end. This is the ordered step between reading and parsing, which
// are both parallel, so it must be cheap.
class Cutter {
 public:
  // This much of a line tells whether it starts a record.
  static constexpr size_t kLineStart = 512;

  virtual ~Cutter() = default;

  // Sees each byte of the input once, in order, in padded pieces of any size. Returns the length of `fresh`
  // up to the end of the last record that ends in it, or npos. By default, records are lines.
  virtual size_t cut(std::string_view fresh) {
    const size_t last = fresh.rfind('\n');
    return last == std::string_view::npos ? last : last + 1;
  }

  // May rewrite the chunk that ends at the latest cut, or with the input.
  virtual void mend(std::span<char> /*chunk*/) {}

  // Whether a range of the input may start with this padded text, which starts a line.
  virtual bool may_start_at(std::string_view /*text*/) const { return true; }

  // The context of the text that follows the latest cut. It may grow until the next cut.
  virtual Context context() const { return nullptr; }

  // Why the record that began at the latest cut might not have ended, such as "a quote is not closed".
  // Empty if the input may end here. Asked at the end of the input, and when a record grows too long.
  virtual std::string_view unfinished() const { return {}; }

  bool is_live = false;  // The input is being followed, and what has arrived should not be held back.
};

}  // namespace tallyho::input
