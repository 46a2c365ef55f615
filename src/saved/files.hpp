#pragma once

#include <optional>

#include "aggregate/measures.hpp"
#include "os/replacement.hpp"
#include "saved/writer.hpp"
#include "tallyho/saved.hpp"

namespace tallyho::saved {

// Throws a usage error for a destination that makes no sense, or that would replace a log among the inputs,
// and fails for one that cannot be written. Call it before any file is opened.
void check_destination(const Destination& destination, const InputList& inputs, bool compared,
                       os::System& system);

// Writes entries in order to the destination's file, or marked ones to those of its shards, one after
// another. No file is replaced until finish().
class Files final : public EntrySink {
 public:
  Files(const Destination& destination, Subject subject, const aggregate::Measures& measures, Budget& budget);

  // Takes the totals and lineage of the inputs. The first file gets them, but each shard has the total of its
  // own keys.
  void begin(Totals totals, const Lineage& lineage = {});
  void add(const Entries& entries) override;
  void finish();

 private:
  void open();
  void close();
  uint64_t next_seal();
  void move_to(unsigned shard);

  const Destination& destination_;
  Subject subject_;
  const aggregate::Measures& measures_;
  Budget& budget_;
  os::FileReplacement files_;
  uint64_t seals_ = 0;  // The sum of the seals of the shards so far.

  // Of the file being written.
  unsigned shard_ = 0;
  Totals totals_;
  Lineage lineage_;
  std::optional<BlockWriter> writer_;
};

}  // namespace tallyho::saved
