// Decompresses one input on many threads.
//
// The decompressor goes through its input in order, as it does alone. Ahead of it, the codec guesses where
// blocks start, and jobs decode from there. A job counts only if the decompressor arrives at the very bit
// where it began, so a wrong guess, a cut or damage changes neither the bytes nor the error.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "input/stream.hpp"
#include "input/unpack_queue.hpp"

namespace tallyho::input {

class Lookahead {
 public:
  // It releases the queue, which the caller has acquired. `codec` is the decompressor's, with at most
  // `codec_memory`, and reads `source`.
  Lookahead(UnpackQueue& queue, Stream& source, const Compression& compression, const Codec& codec,
            size_t codec_memory, Budget& budget);
  Lookahead(const Lookahead&) = delete;
  ~Lookahead();

  // The blocks that follow the codec's seam, if a job has them. They last until the next call. `consumed`
  // counts the bytes of the source that were skipped.
  std::optional<Decoded> take(uint64_t consumed);

 private:
  // A quarter is for the source's buffer, which is kept half full at most, so that it is seldom moved.
  size_t longest_window() const { return queue_.plan().memory / 8; }
  size_t job_memory() const { return (queue_.plan().memory - 2 * longest_window()) / most_jobs_; }

  void post_jobs(uint64_t position);
  std::optional<uint64_t> guess_end(uint64_t begin);
  std::string_view bytes_from(uint64_t begin, size_t least);
  std::unique_ptr<UnpackJob> idle_job();
  std::optional<Decoded> collect_oldest();
  void cancel_oldest();
  void use_fewer_jobs();

  UnpackQueue& queue_;
  Stream& source_;
  const Compression& compression_;
  const Codec& codec_;
  size_t codec_memory_;
  Charge charge_;  // For the jobs, which have budgets of their own.
  size_t most_jobs_;
  std::deque<std::unique_ptr<UnpackJob>> posted_;  // In the order of the input.
  std::vector<std::unique_ptr<UnpackJob>> idle_;
  uint64_t consumed_ = 0;
  uint64_t next_begin_ = 0;  // Of the next job, in bits.
  uint64_t searched_ = 0;    // The bytes before this one hold no start that is still of use.
  size_t buffer_size_ = 0;
};

}  // namespace tallyho::input
