#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "arrow/slice.hpp"
#include "arrow/stream.hpp"
#include "base/monitor.hpp"
#include "input/framer.hpp"

namespace tallyho::arrow {

// Shares a stream's rows out among threads, in slices.
//
// Only the thread that made the reader asks for batches: the producer may need its state, such as a
// connection, or more stack than a worker has.
class Reader {
 public:
  struct Plan {
    size_t input = 0;  // Its number.
    size_t threads = 1;
    size_t chunk_size = 0;  // Of the text of a slice.
    bool writes_lines = false;
  };

  Reader(Stream& stream, const Plan& plan, Budget& budget, Monitor& monitor)
      : stream_(stream), plan_(plan), budget_(budget), monitor_(monitor) {}

  // Each thread calls it, and that which made the reader must be one.
  void work(const std::function<void(const input::Frame&)>& consume);

 private:
  class LineWriter;

  struct Task {
    Stream::Batch batch;  // Null in the last one.
    Slice slice;
    uint64_t sequence = 0;
  };

  std::optional<Task> take(int64_t rows, LineWriter& lines);
  bool wants_batch(int64_t rows) const;
  void fetch(std::unique_lock<std::mutex>& lock);

  Stream& stream_;
  const Plan plan_;
  Budget& budget_;
  Monitor& monitor_;
  const std::thread::id fetcher_ = std::this_thread::get_id();

  std::mutex mutex_;  // Guards the rest.
  std::condition_variable fetched_;
  std::deque<Stream::Batch> batches_;
  int64_t next_row_ = 0;   // Of the first batch.
  int64_t rows_left_ = 0;  // Of them all.
  uint64_t sequence_ = 0;
  bool has_ended_ = false;
  bool is_closed_ = false;  // The last task has been taken.
};

}  // namespace tallyho::arrow
