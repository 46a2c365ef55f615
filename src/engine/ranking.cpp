#include "engine/ranking.hpp"

#include "aggregate/pairs.hpp"
#include "rank/rows.hpp"

namespace tallyho::engine {

std::unique_ptr<rank::Ranker> rank_counts(std::unique_ptr<Aggregator> counts, const rank::Ordering& ordering,
                                          spill::Workspace& workspace, Summary& summary) {
  const aggregate::Measures& measures = ordering.measures();
  const bool needs_sorting = measures.has_pairs() && !counts->is_ordered();
  if (needs_sorting) {
    counts = sorted(std::move(counts), measures.layout(), workspace, summary,
                    [&](EntrySink* sink) { return aggregate::DistinctReducer(measures, *sink); });
  }
  std::unique_ptr<rank::Ranker> ranker = make_ranker(*counts, ordering, workspace);
  if (!needs_sorting) summary.strategy = counts->method();
  const bool is_complete = counts->is_complete();

  if (measures.has_pairs()) {
    aggregate::PairFolder folder(measures, *ranker->lanes()[0], workspace.budget);
    counts->drain(std::array<EntrySink*, 1>{&folder});
    folder.finish();
  } else if (!counts->drain(ranker->lanes())) {
    return nullptr;
  }
  if (is_complete) summary.distinct = ranker->keys_seen();
  return ranker;
}

void send_rows(rank::Ranker& ranker, const rank::Ordering& ordering, uint64_t total, RowSink& sink,
               Budget& budget) {
  // The header waits for the first row, since the last merge may still fail.
  Header header = ordering.header();
  header.total = total;
  bool begun = false;
  rank::RowMaker rows(ordering, sink, budget);
  aggregate::FunctionSink with_header([&](const Entries& entries) {
    if (!std::exchange(begun, true)) sink.begin(header);
    rows.add(entries);
  });
  ranker.drain(with_header);
  if (!begun) sink.begin(header);
  sink.end();
}

}  // namespace tallyho::engine
