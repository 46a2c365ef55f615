#include "live/window_counts.hpp"

#include "engine/planner.hpp"
#include "rank/rows.hpp"

namespace tallyho::live {

WindowCounts::WindowCounts(const engine::CompiledQuery& query, size_t threads, size_t memory,
                           engine::ExecutionContext& context)
    : query_(query),
      context_(context),
      storage_(memory / (context.workspace().temp.is_allowed() ? 8 : 3)),
      counting_(memory - storage_),
      forwarders_(threads) {
  for (ForwardingSink& forwarder : forwarders_) sinks_.push_back(&forwarder);
}

void WindowCounts::open() {
  if (fresh_) return;
  ranked_.reset();
  fresh_ = engine::plan_all_entries(query_.measures.layout(), forwarders_.size(), counting_, context_);
  for (size_t thread = 0; thread < forwarders_.size(); ++thread) {
    forwarders_[thread].target = fresh_->sinks()[thread];
  }
}

size_t WindowCounts::room_to_store() const {
  size_t used = 0;
  for (const auto& [slice, stored] : slices_) used += stored.counts ? stored.counts->memory() : 0;
  return storage_ - std::min(storage_, used);
}

void WindowCounts::store(Slice slice, uint64_t counted) {
  const std::unique_ptr<counting::Aggregation> counts = std::move(fresh_);
  StoredSlice& stored = slices_[slice];
  stored.counted += counted;
  if (stored.counts) stored.counts->send(counts->sinks());
  stored.counts.reset();
  const auto [threads, memory, own_memory] =
      counts->finish([&](size_t /*memory*/) { return context_.workspace().temp.is_allowed(); });
  method_ = counts->method();
  stored.counts.emplace(query_.measures.layout().words(), threads, std::min(memory, room_to_store()),
                        context_.workspace(), [&](Sinks sinks) { counts->drain(sinks); });
}

void WindowCounts::forget_before(Slice slice) {
  const auto kept = slices_.lower_bound(slice);
  if (kept != slices_.begin()) ranked_.reset();
  slices_.erase(slices_.begin(), kept);
}

std::unique_ptr<rank::Ranker> WindowCounts::rank(Summary& summary) {
  if (slices_.size() != 1 || query_.measures.is_holistic() || query_.projection.counts_patterns) {
    std::unique_ptr<counting::Aggregation> counts =
        engine::plan_rows(query_, forwarders_.size(), counting_, context_);
    for (const auto& [slice, stored] : slices_) stored.counts->send(counts->sinks());
    return rank::Ranker::of(*counts, query_.ordering, context_.workspace(), summary);
  }
  // One slice has each key once, so it is ranked without being aggregated again.
  const spill::StoredEntries& counts = *slices_.begin()->second.counts;
  auto ranker = std::make_unique<rank::Ranker>(query_.ordering, counts.parts(), counting_ / 4 * 3,
                                               context_.workspace());
  counts.send(ranker->sinks());
  summary.strategy = method_;
  summary.distinct = ranker->keys_seen();
  return ranker;
}

void WindowCounts::show(RowSink& sink, Summary& summary, std::span<const std::string> units) {
  if (!ranked_) {
    const std::unique_ptr<rank::Ranker> ranker = rank(summary);
    const size_t memory = std::min(storage_, context_.budget().available() / 4);
    ranked_.emplace(query_.ordering.layout().words(), 1, memory, context_.workspace(),
                    [&](Sinks sinks) { ranker->drain(*sinks[0]); });
  }
  uint64_t total = 0;
  for (const auto& [slice, stored] : slices_) total += stored.counted;
  rank::send_rows([&](EntrySink& rows) { ranked_->send_in_order(rows); }, query_.ordering, total, sink,
                  context_.budget(), units);
}

}  // namespace tallyho::live
