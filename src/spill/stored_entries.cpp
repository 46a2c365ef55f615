#include "spill/stored_entries.hpp"

#include "os/threads.hpp"
#include "spill/run.hpp"

namespace tallyho::spill {
namespace {

constexpr size_t kFileBuffer = 16 * kKiB;
// Beyond this, the kernel's cache of the file serves as well.
constexpr size_t kLargestPartInMemory = 8 * kMiB;
// A Block takes whole pages, and the smallest budget has fewer of those to spare than a window has slices.
constexpr size_t kLargestPartOnHeap = 2 * kKiB;

}  // namespace

StoredEntries::Part::Part(size_t state_words, size_t memory, Workspace& workspace)
    : codec_(state_words),
      workspace_(workspace),
      memory_limit_(workspace.temp.is_allowed() ? std::min(memory, kLargestPartInMemory) : memory),
      file_(workspace.temp),
      buffer_(workspace.budget, std::max(memory_limit_, kFileBuffer)) {}

void StoredEntries::Part::add(const Entries& entries) {
  for (size_t i = 0; i < entries.size(); ++i) {
    const Entry entry = entries[i];
    const size_t needed = codec_.longest_preamble() + entry.key.size() + kPadding;
    if (size_ + needed > buffer_.size()) {
      flush();
      if (needed > buffer_.size()) buffer_.resize(needed);
    }
    size_ = static_cast<size_t>(codec_.write(buffer_.data() + size_, entry) - buffer_.data());
    longest_key_ = std::max(longest_key_, entry.key.size());
  }
}

void StoredEntries::Part::flush() {
  file_.write({buffer_.data(), size_}, file_.extend(size_));
  size_ = 0;
}

void StoredEntries::Part::finish() {
  if (file_.size() != 0 || size_ > memory_limit_) flush();
  const size_t padded_size = size_ == 0 ? 0 : size_ + kPadding;
  if (size_ > kLargestPartOnHeap) return buffer_.resize(padded_size);
  heap_.assign(buffer_.data(), buffer_.data() + padded_size);
  buffer_ = {};
  heap_charge_ = Charge(workspace_.budget, padded_size);
}

void StoredEntries::Part::send(EntrySink& sink, bool in_order) const {
  Batcher batcher(sink, codec_.state_words());
  const char* const start = heap_.empty() ? buffer_.data() : heap_.data();
  for (const char* next = start; next != start + size_;) {
    const Entry entry = codec_.read(next);
    batcher.push(entry);
    next = entry.key.data() + entry.key.size();
  }
  batcher.flush();
  if (file_.size() == 0) return;

  RunSource source(file_);
  EntryReader reader(codec_, kFileBuffer, longest_key_, workspace_.budget);
  reader.open(source);
  if (in_order) {
    for (Entry entry; reader.next(entry); batcher.flush()) {
      batcher.push(entry);
      workspace_.monitor.advance(entry.key.size());
    }
  } else {
    while (const size_t bytes = reader.send_some(sink)) workspace_.monitor.advance(bytes);
  }
}

StoredEntries::StoredEntries(size_t state_words, size_t threads, size_t memory, Workspace& workspace,
                             const std::function<void(Sinks)>& write)
    : system_(workspace.budget.system()) {
  std::vector<EntrySink*> sinks(threads);
  for (EntrySink*& sink : sinks) sink = &parts_.emplace_back(state_words, memory / threads, workspace);
  write(sinks);
  for (Part& part : parts_) part.finish();
}

size_t StoredEntries::memory() const {
  size_t bytes = 0;
  for (const Part& part : parts_) bytes += part.memory();
  return bytes;
}

void StoredEntries::send(Sinks sinks) const {
  const size_t threads = std::min(parts(), sinks.size());
  os::run_in_parallel(system_, threads, [&](size_t thread) {
    for (size_t index = 0; const Part& part : parts_) {
      if (index++ % threads == thread) part.send(*sinks[thread], false);
    }
  });
}

void StoredEntries::send_in_order(EntrySink& sink) const {
  for (const Part& part : parts_) part.send(sink, true);
}

}  // namespace tallyho::spill
