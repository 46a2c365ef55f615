#include "tallyho/counter.hpp"

#include "base/fail.hpp"
#include "engine/counter.hpp"
#include "input/framer.hpp"
#include "rank/ranker.hpp"
#include "rank/rows.hpp"

namespace tallyho {
namespace engine {

TunedCounter::TunedCounter(const Options& options, const Tuning& tuning)
    : context_(options, tuning),
      longest_key_(context_.budget().limit() / input::kRecordDivisor),
      bytes_(context_.budget(), kBatchSize * 32 + kPadding) {
  flush(0);
}

uint64_t TunedCounter::size() {
  stored();
  return stored_summary_.distinct.value_or(0);
}

uint64_t TunedCounter::count(std::string_view key) {
  uint64_t count = 0;
  FunctionSink finder([&](const Entries& entries) {
    const auto found = std::ranges::find(entries.keys, key);
    if (found != entries.keys.end()) count = entries[static_cast<size_t>(found - entries.keys.begin())].count;
  });
  stored().send(std::array<EntrySink*, 1>{&finder});
  return count;
}

Summary TunedCounter::rank(RowSink& sink, const Order& order) {
  const rank::Ordering ordering({.order = order}, measures_, {"key"}, true);
  const spill::StoredEntries& entries = stored();
  const size_t available = context_.budget().available();
  rank::Ranker ranker(ordering, 1, available - kept_back(available), context_.workspace());
  entries.send(ranker.sinks());
  rank::send_rows([&](EntrySink& rows) { ranker.drain(rows); }, ordering, total(), sink, context_.budget());
  return context_.summary(stored_summary_);
}

Summary TunedCounter::finish(RowSink& sink, const Order& order) try {
  const rank::Ordering ordering({.order = order}, measures_, {"key"}, true);
  Summary summary{.records = total(), .passes = 1};
  const auto ranker = rank::Ranker::of(*take_counts(), ordering, context_.workspace(), summary);
  rank::send_rows([&](EntrySink& rows) { ranker->drain(rows); }, ordering, summary.records, sink,
                  context_.budget());
  return context_.summary(summary);
} catch (const std::bad_alloc&) {
  forget();
  throw;
}

void TunedCounter::add_slowly(std::string_view key, uint64_t count) {
  flush(std::min(key.size(), longest_key_));
  if (count == 0) return;
  if (key.size() > longest_key_) {
    fail("a key of ", key.size(), " bytes needs a budget of ", size_text(key.size() * input::kRecordDivisor));
  }
  if (count > room_) fail("the counts pass the limit of 2^55");
  append(key, count);
}

// Counts the batch, and starts one that has room for `next_size` bytes.
void TunedCounter::flush(size_t next_size) try {
  if (counts_) {
    context_.monitor().advance(static_cast<size_t>(next_ - bytes_.data()));
    const bool all_ones = batch_room_ - room_ == size_;
    counts_->sinks()[0]->add({{keys_.data(), size_}, all_ones ? nullptr : weights_.data()});
  } else {
    const size_t available = context_.budget().available();
    counts_ = plan_all_entries(measures_.layout(), 1, available - kept_back(available), context_);
    room_ = kCountLimit - 1 - stored_total_;
  }
  if (next_size + kPadding > bytes_.size()) bytes_.resize(next_size + kPadding);
  size_ = 0;
  next_ = bytes_.data();
  end_ = next_ + bytes_.size() - kPadding;
  batch_room_ = room_;
} catch (...) {
  forget();
  throw;
}

// An aggregation with all the counts. It leaves the counter empty, whether it succeeds or not.
std::unique_ptr<counting::Aggregation> TunedCounter::take_counts() try {
  flush(0);
  if (stored_) stored_->send(counts_->sinks());
  std::unique_ptr<counting::Aggregation> counts = std::move(counts_);
  forget();
  return counts;
} catch (...) {
  forget();
  throw;
}

const spill::StoredEntries& TunedCounter::stored() {
  const uint64_t total = this->total();
  if (stored_ && total == stored_total_) {
    counts_.reset();
    room_ = 0;
    return *stored_;
  }
  const std::unique_ptr<counting::Aggregation> counts = take_counts();
  const counting::DrainPlan plan = counts->finish([](size_t /*memory*/) { return true; });
  const size_t memory = std::min(plan.consumer_memory / 2, context_.budget().limit() / 32);
  uint64_t keys = 0;
  stored_.emplace(0, 1, memory, context_.workspace(), [&](Sinks sinks) {
    FunctionSink counting_keys([&](const Entries& entries) {
      keys += entries.size();
      sinks[0]->add(entries);
    });
    counts->drain(std::array<EntrySink*, 1>{&counting_keys});
  });
  stored_total_ = total;
  stored_summary_ = {
      .records = total, .distinct = keys, .strategy = std::string(counts->method()), .passes = 1};
  return *stored_;
}

// For the batch, and for reading stored entries.
size_t TunedCounter::kept_back(size_t available) const {
  return std::max(available / 4, 4 * longest_key_ + 32 * kKiB);
}

// The next key starts afresh.
void TunedCounter::forget() {
  counts_.reset();
  room_ = 0;
  stored_.reset();
  stored_total_ = 0;
}

}  // namespace engine

class Counter::State : public engine::TunedCounter {
  using TunedCounter::TunedCounter;
};

Counter::Counter(const Options& options) : state_(std::make_unique<State>(options, engine::Tuning{})) {}
Counter::Counter(Counter&&) noexcept = default;
Counter& Counter::operator=(Counter&&) noexcept = default;
Counter::~Counter() = default;

void Counter::add(std::string_view key, uint64_t count) { state_->add(key, count); }
uint64_t Counter::total() const { return state_->total(); }
uint64_t Counter::size() { return state_->size(); }
uint64_t Counter::count(std::string_view key) { return state_->count(key); }
Summary Counter::rank(RowSink& sink, const Order& order) { return state_->rank(sink, order); }
Summary Counter::finish(RowSink& sink, const Order& order) { return state_->finish(sink, order); }

std::vector<std::pair<std::string, uint64_t>> Counter::take_top(uint64_t n) {
  struct Collector final : RowSink {
    void row(const Row& row) override { rows.emplace_back(row.keys[0], row.count); }
    std::vector<std::pair<std::string, uint64_t>> rows;
  } collector;
  finish(collector, {.top = n});
  return std::move(collector.rows);
}

}  // namespace tallyho
