#pragma once

#include <optional>

#include "os/replacement.hpp"
#include "saved/writer.hpp"
#include "tallyho/saved.hpp"

namespace tallyho::saved {

// Throws a usage error for a destination that makes no sense, or that would replace a log among the inputs.
void check_destination(const Destination& destination, const InputList& inputs, os::System& system);

// Writes entries in order to the destination's file, or marked ones to those of its shards, one after
// another.
class Files final : public aggregate::EntrySink {
 public:
  // Opens the first at once, so that a wrong path is told before the counting.
  Files(const Destination& destination, Subject subject, size_t state_words, Budget& budget);

  // The first file gets the totals.
  void begin(select::Totals totals);
  void add(const aggregate::Entries& entries) override;
  void finish();

 private:
  void open();
  void close();
  void move_to(unsigned shard);

  const Destination& destination_;
  Subject subject_;
  size_t state_words_;
  Budget& budget_;
  select::Totals totals_;
  unsigned shard_ = 0;
  std::optional<os::Replacement> file_;
  std::optional<Writer> writer_;
};

}  // namespace tallyho::saved
