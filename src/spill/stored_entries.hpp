#pragma once

#include <functional>
#include <list>
#include <vector>

#include "spill/entry_codec.hpp"
#include "spill/workspace.hpp"

namespace tallyho::spill {

// Entries that are written once and read many times, in the spill codec: in memory if they fit, else on disk.
// Each thread that wrote them has a part of its own, so that they can be read in parallel too.
class StoredEntries {
 public:
  // `write` fills a sink for each thread. The threads share `memory`, and during the call each may take a
  // small buffer beyond it.
  StoredEntries(size_t state_words, size_t threads, size_t memory, Workspace& workspace,
                const std::function<void(Sinks)>& write);

  size_t parts() const { return parts_.size(); }
  size_t memory() const;
  // In any order, on a thread for each part as far as there are sinks.
  void send(Sinks sinks) const;
  // Part by part, in the order of writing.
  void send_in_order(EntrySink& sink) const;

 private:
  class Part final : public EntrySink {
   public:
    Part(size_t state_words, size_t memory, Workspace& workspace);

    void add(const Entries& entries) override;
    void finish();
    size_t memory() const { return buffer_.size() + heap_charge_.bytes(); }
    void send(EntrySink& sink, bool in_order) const;

   private:
    void flush();

    EntryCodec codec_;
    Workspace& workspace_;
    size_t memory_limit_;
    size_t longest_key_ = 0;
    // After finish(), only one of the file, the buffer and the heap has entries.
    SpillFile file_;
    Block buffer_;
    std::vector<char> heap_;
    Charge heap_charge_;
    size_t size_ = 0;  // Of the entries in the buffer or on the heap.
  };

  os::System& system_;
  std::list<Part> parts_;
};

}  // namespace tallyho::spill
