#include "input/unpack_job.hpp"

#include <algorithm>
#include <exception>

#include "base/bytes.hpp"

namespace tallyho::input {

void UnpackJob::assign(Span span, std::string_view bytes) try {
  span_ = span;
  input_ = {};
  decoded_.reset();
  is_cancelled_ = lacked_memory_ = false;
  if (input_memory_.size() < bytes.size()) input_memory_.resize(bytes.size());
  input_ = {input_memory_.data(), bytes.copy(input_memory_.data(), bytes.size())};
} catch (const std::exception&) {
  lacked_memory_ = true;
}

void UnpackJob::run() noexcept {
  try {
    if (!codec_) codec_ = compression_.make_codec(codec_memory_);
    if (!lacked_memory_) decode();
  } catch (const std::exception&) {
    lacked_memory_ = true;
  }
  lacked_memory_ |= codec_memory_.refused();
  // The output may have moved as it grew.
  if (decoded_) decoded_->bytes = {output_.data(), decoded_->bytes.size()};
}

void UnpackJob::decode() {
  std::string_view in = input_;
  size_t size = 0;
  bool goes_on = codec_->start_at({static_cast<int>(span_.begin % 8), span_.setting}, in);
  while (goes_on && !is_cancelled_) {
    const std::span<char> room = room_behind(size);
    std::span<char> out = room;
    const size_t offered = in.size();
    const Codec::Outcome outcome = codec_->decode(in, out);
    size += room.size() - out.size();
    if (outcome == Codec::Outcome::more) {
      goes_on = in.size() != offered || out.size() != room.size();
      continue;
    }
    // A member with blocks has a check of its own, which only the decompressor can make.
    if (outcome != (compression_.has_blocks ? Codec::Outcome::at_seam : Codec::Outcome::member_ended)) return;
    const uint64_t end = 8 * (span_.begin / 8 + input_.size() - in.size()) + codec_->seam().bit;
    decoded_ = {{output_.data(), size}, end, codec_->receipt()};
    goes_on = !compression_.has_blocks && end < span_.end && codec_->start_at({}, in);
  }
}

// Little at a time, so that cancelling is quick, and the codec can allocate before the output takes all.
std::span<char> UnpackJob::room_behind(size_t size) {
  constexpr size_t kStep = 256 * kKiB;
  if (size == output_.size()) {
    const size_t ample = round_up(2 * size + 1, Block::kHugePage);
    output_.resize(ample - size <= budget_.available() / 2 ? ample : size + kStep);
    output_.prefer_huge_pages();
  }
  return {output_.data() + size, std::min(output_.size() - size, kStep)};
}

}  // namespace tallyho::input
