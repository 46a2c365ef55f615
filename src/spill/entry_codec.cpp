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
  while (decode(next, entry)) batcher.push(entry);
  batcher.flush();
  return static_cast<size_t>(next - std::exchange(next_, next));
}

}  // namespace tallyho::spill
