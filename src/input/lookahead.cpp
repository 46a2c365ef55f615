#include "input/lookahead.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace tallyho::input {
namespace {

// A codec may need this many bytes beyond a block to decode it, or beyond a start to recognise it.
constexpr size_t kBlockOverlap = 16;

}  // namespace

Lookahead::Lookahead(UnpackQueue& queue, Stream& source, const Compression& compression, const Codec& codec,
                     size_t codec_memory, Budget& budget)
    : queue_(queue),
      source_(source),
      compression_(compression),
      codec_(codec),
      codec_memory_(codec_memory),
      charge_(budget, 0),
      most_jobs_(queue.plan().most_jobs) {}

Lookahead::~Lookahead() {
  while (!posted_.empty()) cancel_oldest();
  idle_.clear();
  charge_.resize(0);
  queue_.release();
}

std::optional<Decoded> Lookahead::take(uint64_t consumed) {
  consumed_ = consumed;
  const Seam seam = codec_.seam();
  const uint64_t position = 8 * consumed + seam.bit;
  while (!posted_.empty() && posted_.front()->span().begin < position) cancel_oldest();
  if (most_jobs_ != 0) post_jobs(position);
  if (posted_.empty()) return std::nullopt;
  const UnpackJob::Span& span = posted_.front()->span();
  return span.begin == position && span.setting == seam.setting ? collect_oldest() : std::nullopt;
}

void Lookahead::post_jobs(uint64_t position) {
  // What comes next and has no job is the decompressor's own work, and needs no copy.
  if (next_begin_ <= position || next_begin_ < 8 * consumed_) {
    const std::optional<uint64_t> end = guess_end(8 * consumed_);
    if (!end) return;
    next_begin_ = *end;
  }
  while (posted_.size() < most_jobs_) {
    const std::optional<uint64_t> end = guess_end(next_begin_);
    if (!end) return;
    const size_t size = *end / 8 - next_begin_ / 8 + kBlockOverlap;
    const std::string_view bytes = bytes_from(next_begin_, size).substr(0, size);
    UnpackJob& job = *posted_.emplace_back(idle_job());
    job.assign({std::exchange(next_begin_, *end), *end, codec_.seam().setting}, bytes);
    queue_.post(job);
  }
}

// None if it is not within reach, for now.
std::optional<uint64_t> Lookahead::guess_end(uint64_t begin) {
  constexpr size_t kSearchStep = 64 * kKiB;
  const uint64_t first = begin / 8;
  const uint64_t reach =
      std::min(consumed_ + longest_window() - Block::page_size(), first + job_memory() / 2);
  const size_t least = compression_.has_blocks ? 1 : queue_.plan().least_job_size;
  for (;;) {
    const uint64_t from = std::max(first + least, searched_);
    if (from + kSearchStep > reach) return std::nullopt;
    const size_t size = from - first + kSearchStep;
    const std::string_view bytes = bytes_from(begin, size).substr(0, size);
    std::optional<uint64_t> length = codec_.guess_end(bytes, from - first);
    if (!length && bytes.size() < size) length = 8 * bytes.size();
    if (length) {
      const uint64_t end = 8 * first + *length;
      return end > begin && end / 8 <= reach ? std::make_optional(end) : std::nullopt;
    }
    searched_ = first + size - kBlockOverlap;
  }
}

// At least `least` bytes, unless the source ends first.
std::string_view Lookahead::bytes_from(uint64_t begin, size_t least) {
  const size_t offset = begin / 8 - consumed_;
  buffer_size_ = std::max(buffer_size_, 2 * (offset + least));
  const std::string_view bytes = source_.peek(offset + least, buffer_size_);
  return bytes.substr(std::min(offset, bytes.size()));
}

std::unique_ptr<UnpackJob> Lookahead::idle_job() {
  if (idle_.empty()) {
    return std::make_unique<UnpackJob>(compression_, job_memory(), codec_memory_, charge_.budget().system());
  }
  std::unique_ptr<UnpackJob> job = std::move(idle_.back());
  idle_.pop_back();
  return job;
}

std::optional<Decoded> Lookahead::collect_oldest() {
  UnpackJob& job = *posted_.front();
  queue_.collect(job);
  size_t memory = 0;
  for (const auto& each : posted_) memory += each->peak_memory();
  for (const auto& each : idle_) memory += each->peak_memory();
  charge_.resize(memory);
  const std::optional<Decoded> decoded = job.decoded();
  if (!decoded && job.lacked_memory()) {
    use_fewer_jobs();
  } else {
    cancel_oldest();
  }
  return decoded;
}

void Lookahead::cancel_oldest() {
  queue_.cancel(*posted_.front());
  idle_.push_back(std::move(posted_.front()));
  posted_.pop_front();
}

// Each of them then has more memory.
void Lookahead::use_fewer_jobs() {
  while (!posted_.empty()) cancel_oldest();
  idle_.clear();
  most_jobs_ /= 2;
  next_begin_ = searched_ = 0;
}

}  // namespace tallyho::input
