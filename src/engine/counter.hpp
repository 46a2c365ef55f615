#pragma once

#include "engine/planner.hpp"
#include "spill/stored_entries.hpp"

namespace tallyho::engine {

// Copies without reading past either end, and without a call for the usual sizes.
inline void copy_exactly(char* to, std::string_view key) {
  const size_t size = key.size();
  if (size < 4 || size > 16) {
    key.copy(to, size);
    return;
  }
  const size_t step = size / 8 * 4;  // Four overlapping words cover 4 to 16 bytes.
  for (const size_t at : {size_t{0}, step, size - 4 - step, size - 4}) {
    store(to + at, load<uint32_t>(key.data() + at));
  }
}

// The public Counter, with a Tuning. It gathers the keys into batches for an aggregation with one thread.
//
// An aggregation can be drained only once. So to be read and yet go on, it is drained into stored entries,
// and those join the next one.
class TunedCounter {
 public:
  TunedCounter(const Options& options, const Tuning& tuning);

  void add(std::string_view key, uint64_t count) {
    if (size_ == kBatchSize || key.size() > static_cast<size_t>(end_ - next_) || count - 1 >= room_) {
      [[unlikely]] { return add_slowly(key, count); }
    }
    append(key, count);
  }

  uint64_t total() const { return counts_ ? kCountLimit - 1 - room_ : stored_total_; }
  uint64_t size();
  uint64_t count(std::string_view key);
  Summary rank(RowSink& sink, const Order& order);
  Summary finish(RowSink& sink, const Order& order);

 private:
  void append(std::string_view key, uint64_t count) {
    char* const copy = std::exchange(next_, next_ + key.size());
    keys_[size_] = {copy, key.size()};
    weights_[size_++] = count;
    room_ -= count;
    copy_exactly(copy, key);
  }

  void add_slowly(std::string_view key, uint64_t count);
  void flush(size_t next_size);
  std::unique_ptr<counting::Aggregation> take_counts();
  const spill::StoredEntries& stored();
  size_t kept_back(size_t available) const;
  void forget();

  ExecutionContext context_;
  const aggregate::Measures measures_{{}, false};
  const size_t longest_key_;
  std::unique_ptr<counting::Aggregation> counts_;
  uint64_t room_ = 0;        // For more counts. It is 0 while there is no aggregation.
  uint64_t batch_room_ = 0;  // As it was when the batch began.

  std::optional<spill::StoredEntries> stored_;  // The counts up to the latest reading.
  uint64_t stored_total_ = 0;
  Summary stored_summary_;

  Block bytes_;
  char* next_ = nullptr;
  char* end_ = nullptr;
  size_t size_ = 0;
  std::array<std::string_view, kBatchSize> keys_;
  std::array<uint64_t, kBatchSize> weights_{};
};

}  // namespace tallyho::engine
