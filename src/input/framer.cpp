#include "input/framer.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "input/decode.hpp"

namespace tallyho::input {
namespace {

HeadEnd look_ahead(Stream& stream, size_t size) try {
  stream.peek(size);
  return stream.ended() ? HeadEnd::end : HeadEnd::more;
} catch (const Pause&) {
  return HeadEnd::paused;
}

// A record that does not fit is still read, up to this size, to tell what it needs.
constexpr size_t kMostToMeasure = 256 * kMiB;

std::string_view likely_cause(char first_byte, bool is_first) {
  if (first_byte == '\0') return R"( with its NUL padding (tr -d '\0' drops that))";
  if (first_byte != '{' || !is_first) return {};
  return " (any budget does if all fields go through one array, as items[].name does; see --fields)";
}

std::string too_long(size_t size, char first_byte, bool is_first) {
  return concat("the record is too long for the budget", likely_cause(first_byte, is_first), "; it needs ",
                size > kMostToMeasure ? "more than " : "", "--memory ", size_text(size * kRecordDivisor));
}

// Passes over what was peeked at and the rest of its last line, and returns their size.
size_t skip_head_and_line(Stream& stream) {
  size_t size = 0;
  try {
    for (std::string_view bytes = stream.peek(0); !bytes.empty() && size <= kMostToMeasure;
         bytes = stream.peek(1)) {
      const size_t end = size == 0 ? std::string_view::npos : bytes.find('\n');
      if (end != std::string_view::npos) return size + end;
      size += bytes.size();
      stream.skip(bytes.size());
    }
  } catch (const Pause&) {  // The size so far is reported.
  }
  return size;
}

}  // namespace

std::optional<Framing> find_framing(Stream& stream, const std::string& name, size_t longest_record,
                                    const Recognizer& recognizer) {
  constexpr size_t kUsualHead = 17 * kKiB;
  for (size_t size = kSavedMagic.size();; size = std::max(2 * size, kUsualHead)) {
    const HeadEnd end = look_ahead(stream, size);
    const std::string_view head = stream.peek(0);
    std::optional<Framing> framing = recognizer(head, end);
    if (framing) stream.skip(framing->header_size);
    if (framing || end == HeadEnd::paused) return framing;
    if (head.size() <= longest_record + kUsualHead) continue;
    const char first_byte = head.front();
    fail(name, ":1: ", too_long(skip_head_and_line(stream), first_byte, true));
  }
}

Framer::Framer(size_t input, std::unique_ptr<Cutter> cutter, size_t headroom, size_t longest_record,
               Budget& budget)
    : input_(input),
      cutter_(std::move(cutter)),
      headroom_(headroom),
      longest_record_(longest_record),
      budget_(budget),
      context_(cutter_->context()),
      carried_(budget, 0) {}

std::optional<Frame> Framer::add(std::span<char> piece) {
  const std::string_view fresh(piece.data(), piece.size());
  const size_t end = cutter_->cut(fresh);
  if (end == std::string_view::npos) {
    carry(fresh);
    if (carried_size_ > longest_record_ + kMostToMeasure) return refusal();
    return std::nullopt;
  }
  Frame frame;
  if (carried_size_ > longest_record_) {
    carried_size_ += end;
    return refusal();
  }
  if (carried_size_ <= headroom_) {
    char* const start = std::copy_backward(carried_.data(), carried_.data() + carried_size_, piece.data());
    frame = mended_frame({start, carried_size_ + end});
  } else {
    carried_.resize(carried_size_ + end + kPadding);
    fresh.copy(carried_.data() + carried_size_, end);
    frame = mended_frame({carried_.data(), carried_size_ + end});
    frame.storage = std::exchange(carried_, Block(budget_, 0));
  }
  carried_size_ = 0;
  carry(fresh.substr(end));
  return frame;
}

Frame Framer::finish() {
  if (carried_size_ > longest_record_) return refusal();
  Frame frame = carried_size_ == 0 ? make_frame(kMissing) : mended_frame({carried_.data(), carried_size_});
  frame.last = true;
  frame.problem = cutter_->unfinished();
  frame.storage = std::move(carried_);
  return frame;
}

void Framer::carry(std::string_view bytes) {
  if (carried_size_ == 0 && !bytes.empty()) first_carried_ = bytes.front();
  const size_t size = carried_size_ + bytes.size();
  if (!bytes.empty() && size <= longest_record_) {
    if (size + kPadding > carried_.size()) {
      carried_.resize(std::min(size + size / 2, longest_record_) + kPadding);
    }
    bytes.copy(carried_.data() + carried_size_, bytes.size());
  }
  carried_size_ = size;
}

Frame Framer::make_frame(std::string_view text) {
  return {.chunk = {text, input_, sequence_++, std::exchange(context_, cutter_->context())}};
}

Frame Framer::mended_frame(std::span<char> text) {
  cutter_->mend(text);
  return make_frame({text.data(), text.size()});
}

Frame Framer::refusal() {
  Frame frame = make_frame(kMissing);
  frame.last = true;
  const std::string_view doubt = cutter_->unfinished();
  frame.problem = concat(doubt, doubt.empty() ? "" : ", or ",
                         too_long(carried_size_, first_carried_, frame.chunk.sequence == 0));
  return frame;
}

}  // namespace tallyho::input
