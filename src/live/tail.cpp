#include "live/tail.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/fail.hpp"

namespace tallyho::live {
namespace {

using AtEnd = GrowingStream::AtEnd;

// A log that is in use will get lines from after its latest change, so only a disused one is dated by that.
std::optional<int64_t> final_change(const os::FileStatus& status, bool is_baseline) {
  constexpr int64_t kDisused = int64_t{90} * 24 * 3600;
  const bool is_final = is_baseline || os::file_time_now().first - status.modified.first > kDisused;
  return status.is_regular() && is_final ? std::make_optional(status.modified.first) : std::nullopt;
}

}  // namespace

Tail::Tail(os::File file, const Input& input, size_t index, size_t number, bool is_successor,
           const input::ReadPlan& plan, Budget& budget, Monitor& monitor)
    : origin_(input::Origin::of(input, index, number, final_change(file.status(), input.baseline))),
      plan_(plan),
      budget_(budget),
      may_start_with_zeros_(is_successor) {
  auto raw = std::make_unique<GrowingStream>(std::move(file), budget, monitor);
  raw_ = raw.get();
  text_ = std::move(raw);
  is_finite_ = input.baseline || raw_->is_pipe();
  if (input.baseline) raw_->at_end(raw_->is_pipe() ? AtEnd::wait : AtEnd::end);
}

bool Tail::look() { return raw_->look() || !is_caught_up_; }

void Tail::stop_following() {
  raw_->at_end(AtEnd::end);
  is_caught_up_ = false;
}

std::optional<input::Frame> Tail::next(const input::Recognizer& recognizer, std::span<char> piece,
                                       uint64_t limit) try {
  if (omission_) return std::nullopt;
  is_caught_up_ = false;
  if (!is_decoding_) start_decoding();
  if (!framer_) start_framing(recognizer);
  return frame(piece, limit);
} catch (const input::Pause&) {
  is_caught_up_ = true;
  if (framer_) framer_->trim();
  if (text_ && text_->peek(0).empty()) text_->forget_peeked();
  return std::nullopt;
} catch (const input::Unsuitable& unsuitable) {
  if (!origin_.optional) throw;
  omission_ = unsuitable.omission();
  ended_ = is_finite_ = is_caught_up_ = true;
  is_format_unknown_ = false;
  return std::nullopt;
}

void Tail::start_decoding() {
  if (!decoder_) {
    // A writer that does not append goes on at its old offset after a truncation, and so leaves a hole.
    if (may_start_with_zeros_) raw_->skip_zeros();
    if (!is_baseline() && raw_->starts_with(input::kSavedMagic)) {
      throw input::Unsuitable(
          input::Omission::not_text,
          name() + " is a saved result, which cannot be followed; it can be a baseline, with --vs");
    }
    if (input::compression_of(*raw_) != nullptr && !raw_->is_pipe()) {
      raw_->at_end(AtEnd::end);
      is_finite_ = true;
    }
    decoder_ = std::make_unique<input::TextDecoder>(std::move(text_), origin_, plan_.decoding, budget_);
  }
  text_ = decoder_->archive();
  if (text_) {
    throw input::Unsuitable(
        input::Omission::archive,
        name() + " is an archive, which cannot be followed; unpack it, or --save its counts for --vs");
  }
  text_ = decoder_->text();
  decoder_.reset();
  is_decoding_ = true;
}

void Tail::start_framing(const input::Recognizer& recognizer) {
  std::optional<input::Framing> framing =
      input::find_framing(*text_, name(), plan_.longest_record, recognizer);
  is_format_unknown_ = !framing && text_->peek(0).contains('\n');
  if (!framing) throw input::Pause();
  offset_ = framing->header_size;
  framing->cutter->is_live = true;
  framer_.emplace(origin_.number, std::move(framing->cutter), plan_.headroom, plan_.longest_record, budget_);
}

std::optional<input::Frame> Tail::frame(std::span<char> piece, uint64_t limit) {
  while (!ended_) {
    const uint64_t room = limit - std::min(limit, offset_);
    const size_t size = text_->fill(piece.first(std::min<uint64_t>(piece.size(), room)));
    offset_ += size;
    if (size == 0) {
      ended_ = text_->peek(1).empty();
      if (ended_) return framer_->finish();
      if (room == 0) break;
    } else if (std::optional<input::Frame> frame = framer_->add(piece.first(size))) {
      return frame;
    }
  }
  return std::nullopt;
}

}  // namespace tallyho::live
