#include "spill/entry_codec.hpp"

namespace tallyho::spill {

bool EntryReader::refill() {
  const auto kept = static_cast<size_t>(end_ - next_);
  std::memmove(buffer_.data(), next_, kept);
  const size_t added = source_->read({buffer_.data() + kept, buffer_.size() - kPadding - kept});
  next_ = buffer_.data();
  end_ = next_ + kept + added;
  return added != 0;
}

size_t EntryReader::send_some(EntrySink& sink) {
  Entry entry;
  for (const char* first = next_; !decode(first, entry); first = next_) {
    if (!refill()) return 0;
  }
  const char* next = next_;
  aggregate::Batcher batcher(sink, codec_.state_words());
  std::array<std::string_view, kBatchSize> keys;
  size_t plain = 0;
  while (decode(next, entry)) {
    batcher.push(entry);
    // Most entries are a key with a header of one byte, in long stretches, and need less care.
    for (const char* const end = end_; plain < keys.size(); ++plain) {
      const size_t header = static_cast<uint8_t>(*next);
      if ((header & 0x81) != 0 || next + header / 2 >= end) break;
      keys[plain] = {next + 1, header / 2};
      next += header / 2 + 1;
    }
    if (plain == keys.size()) sink.add({{keys.data(), std::exchange(plain, 0)}});
  }
  if (plain != 0) sink.add({{keys.data(), plain}});
  batcher.flush();
  return static_cast<size_t>(next - std::exchange(next_, next));
}

}  // namespace tallyho::spill
