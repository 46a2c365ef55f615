#include "engine/tally.hpp"

#include "engine/ranking.hpp"
#include "os/threads.hpp"
#include "rank/rows.hpp"

namespace tallyho::engine {

Tally::Tally(const Task& task, size_t lanes, size_t memory, Session& session)
    : task_(task),
      session_(session),
      storage_(memory / (session.workspace().temp.is_allowed() ? 8 : 3)),
      counting_(memory - storage_),
      inlets_(lanes) {
  for (Inlet& inlet : inlets_) sinks_.push_back(&inlet);
}

std::unique_ptr<Aggregator> Tally::make_aggregator() {
  return std::make_unique<Aggregator>(task_.measures.layout(), session_.options().strategy, inlets_.size(),
                                      counting_, session_.workspace());
}

void Tally::open() {
  if (fresh_) return;
  ranked_.reset();
  fresh_ = make_aggregator();
  for (size_t lane = 0; lane < inlets_.size(); ++lane) inlets_[lane].target = fresh_->lanes()[lane];
}

size_t Tally::room_to_store() const {
  size_t used = 0;
  for (const auto& [slice, stored] : slices_) used += stored.run ? stored.run->memory() : 0;
  return storage_ - std::min(storage_, used);
}

void Tally::send(const spill::StoredRun& run, aggregate::Lanes sinks) {
  const size_t lanes = std::min(run.parts(), sinks.size());
  os::run_in_parallel(session_.budget().system(), lanes,
                      [&](size_t lane) { run.send(*sinks[lane], lane, lanes); });
}

void Tally::store(Slice slice, uint64_t counted) {
  const std::unique_ptr<Aggregator> counts = std::move(fresh_);
  Stored& stored = slices_[slice];
  stored.counted += counted;
  if (stored.run) send(*stored.run, counts->lanes());
  stored.run.reset();
  const auto [lanes, memory] =
      counts->close([&](size_t /*memory*/) { return session_.workspace().temp.is_allowed(); });
  method_ = counts->method();
  stored.run.emplace(task_.measures.layout().words(), lanes, std::min(memory, room_to_store()),
                     session_.workspace(), [&](aggregate::Lanes sinks) { counts->drain(sinks); });
}

void Tally::forget_before(Slice slice) {
  const auto kept = slices_.lower_bound(slice);
  if (kept != slices_.begin()) ranked_.reset();
  slices_.erase(slices_.begin(), kept);
}

std::unique_ptr<rank::Ranker> Tally::rank(Summary& summary) {
  if (slices_.size() != 1 || task_.measures.has_pairs()) {
    std::unique_ptr<Aggregator> counts = make_aggregator();
    for (const auto& [slice, stored] : slices_) send(*stored.run, counts->lanes());
    return rank_counts(std::move(counts), task_.ordering, session_.workspace(), summary);
  }
  // Its entries are final already.
  const spill::StoredRun& run = *slices_.begin()->second.run;
  auto ranker =
      std::make_unique<rank::Ranker>(task_.ordering, run.parts(), counting_ / 4 * 3, session_.workspace());
  send(run, ranker->lanes());
  summary.strategy = method_;
  summary.distinct = ranker->keys_seen();
  return ranker;
}

void Tally::show(RowSink& sink, Summary& summary) {
  if (!ranked_) {
    const std::unique_ptr<rank::Ranker> ranker = rank(summary);
    const size_t memory = std::min(storage_, session_.budget().available() / 4);
    ranked_.emplace(task_.measures.final_layout().words(), 1, memory, session_.workspace(),
                    [&](aggregate::Lanes sinks) { ranker->drain(*sinks[0]); });
  }
  Header header = task_.ordering.header();
  for (const auto& [slice, stored] : slices_) header.total += stored.counted;
  sink.begin(header);
  rank::RowMaker rows(task_.ordering, sink, session_.budget());
  ranked_->send(rows);
  sink.end();
}

}  // namespace tallyho::engine
