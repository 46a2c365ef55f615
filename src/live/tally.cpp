#include "live/tally.hpp"

#include "engine/ranking.hpp"
#include "rank/rows.hpp"

namespace tallyho::live {

Tally::Tally(const engine::Task& task, size_t lanes, size_t memory, engine::Session& session)
    : task_(task),
      session_(session),
      storage_(memory / (session.workspace().temp.is_allowed() ? 8 : 3)),
      counting_(memory - storage_),
      inlets_(lanes) {
  for (Inlet& inlet : inlets_) sinks_.push_back(&inlet);
}

std::unique_ptr<engine::Aggregator> Tally::make_aggregator() {
  return std::make_unique<engine::Aggregator>(task_.measures.layout(), session_.options().strategy,
                                              inlets_.size(), counting_, session_.workspace());
}

void Tally::open() {
  if (fresh_) return;
  ranked_.reset();
  fresh_ = make_aggregator();
  for (size_t lane = 0; lane < inlets_.size(); ++lane) inlets_[lane].target = fresh_->lanes()[lane];
}

size_t Tally::room_to_store() const {
  size_t used = 0;
  for (const auto& [slice, stored] : slices_) used += stored.counts ? stored.counts->memory() : 0;
  return storage_ - std::min(storage_, used);
}

void Tally::store(Slice slice, uint64_t counted) {
  const std::unique_ptr<engine::Aggregator> counts = std::move(fresh_);
  Stored& stored = slices_[slice];
  stored.counted += counted;
  if (stored.counts) stored.counts->send(counts->lanes());
  stored.counts.reset();
  const auto [lanes, memory] =
      counts->close([&](size_t /*memory*/) { return session_.workspace().temp.is_allowed(); });
  method_ = counts->method();
  stored.counts.emplace(task_.measures.layout().words(), lanes, std::min(memory, room_to_store()),
                        session_.workspace(), [&](aggregate::Lanes sinks) { counts->drain(sinks); });
}

void Tally::forget_before(Slice slice) {
  const auto kept = slices_.lower_bound(slice);
  if (kept != slices_.begin()) ranked_.reset();
  slices_.erase(slices_.begin(), kept);
}

std::unique_ptr<rank::Ranker> Tally::rank(Summary& summary) {
  if (slices_.size() != 1 || task_.measures.has_pairs()) {
    std::unique_ptr<engine::Aggregator> counts = make_aggregator();
    for (const auto& [slice, stored] : slices_) stored.counts->send(counts->lanes());
    return engine::rank_counts(std::move(counts), task_.ordering, session_.workspace(), summary);
  }
  // Its entries are final already.
  const SliceCounts& counts = *slices_.begin()->second.counts;
  auto ranker =
      std::make_unique<rank::Ranker>(task_.ordering, counts.parts(), counting_ / 4 * 3, session_.workspace());
  counts.send(ranker->lanes());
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

}  // namespace tallyho::live
