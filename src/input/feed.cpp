#include "input/feed.hpp"

#include <algorithm>
#include <array>

#include "base/bytes.hpp"

namespace tallyho::input {

Feed::Feed(Text text, const Recognizer& recognizer, const ReadPlan& plan, Budget& budget)
    : chunk_size_(plan.chunk_size), text_(std::move(text.stream)), file_(text.file) {
  Framing framing = find_framing(*text_, text.origin.name, plan.longest_record, recognizer).value();
  if (file_ != nullptr) extent_ = file_->remaining();
  if (extent_) text_->forget_peeked();

  if (const std::optional<Input::Range>& range = text.origin.range) {
    if (extent_ && framing.splittable) {
      extent_ = {record_start_from(range->begin, *framing.cutter),
                 record_start_from(range->end, *framing.cutter)};
    } else if (range->begin != 0) {
      extent_ = FileExtent{};
    }
  }
  framer_.emplace(text.origin.number, std::move(framing.cutter), plan.headroom,
                  framing.size_factor * plan.longest_record, budget);
}

size_t Feed::read(uint64_t piece, std::span<char> into) {
  if (!extent_) {
    const size_t size = text_->fill(into);
    if (size < into.size()) text_.reset();  // The next member of an archive may need its memory.
    return size;
  }
  const uint64_t offset = extent_->begin + piece * chunk_size_;
  into = into.first(std::min<uint64_t>(into.size(), extent_->end - offset));
  if (!into.empty()) file_->read_at(into, offset);  // A later range of a compressed file has no file_.
  return into.size();
}

uint64_t Feed::record_start_from(uint64_t offset, const Cutter& cutter) const {
  std::array<char, Cutter::kLineStart + kPadding> bytes{};
  for (offset = line_start_from(offset); offset != extent_->begin && offset != extent_->end;
       offset = line_start_from(offset + 1)) {
    const size_t size = std::min<uint64_t>(Cutter::kLineStart, extent_->end - offset);
    file_->read_at({bytes.data(), size}, offset);
    if (cutter.may_start_at({bytes.data(), size})) break;
  }
  return offset;
}

uint64_t Feed::line_start_from(uint64_t offset) const {
  if (offset <= extent_->begin) return extent_->begin;
  std::array<char, 4096> bytes;
  for (--offset; offset < extent_->end; offset += bytes.size()) {
    const size_t size = std::min<uint64_t>(bytes.size(), extent_->end - offset);
    file_->read_at({bytes.data(), size}, offset);
    const size_t line_break = std::string_view(bytes.data(), size).find('\n');
    if (line_break != std::string_view::npos) return offset + line_break + 1;
  }
  return extent_->end;
}

}  // namespace tallyho::input
