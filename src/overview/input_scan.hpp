#pragma once

#include <atomic>
#include <deque>
#include <list>
#include <vector>

#include "engine/scan.hpp"
#include "overview/topic.hpp"
#include "overview/topic_counts.hpp"

namespace tallyho::overviews {

// Shows each chunk of one input to the queries of its outline, while the chunk is in the cache.
class InputScan {
 public:
  InputScan(const Outline& outline, const TopicCounts& into, Budget& budget);
  ~InputScan();

  // As an input::Recognizer, to be called once.
  std::optional<input::Framing> recognize(const input::Origin& origin, std::string_view head,
                                          input::HeadEnd end);
  // One for each of the outline's topics, before the first frame.
  void set_ids(std::span<const TopicId> ids);

  // Thread-safe. Returns true once, when all frames have been consumed.
  bool consume(size_t thread, const input::Frame& frame);
  // Then, those of the first topic's query.
  Totals totals() const;

 private:
  struct QueryScan;

  std::list<QueryScan> scans_;
  std::atomic<int64_t> frames_left_ = 0;  // Negative until the last frame tells how many there are.
};

}  // namespace tallyho::overviews
