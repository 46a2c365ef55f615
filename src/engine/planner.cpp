#include "engine/planner.hpp"

#include "counting/hash_aggregation.hpp"
#include "counting/sort_aggregation.hpp"
#include "counting/top_n_pruner.hpp"
#include "engine/pattern_aggregation.hpp"
#include "engine/sample.hpp"

namespace tallyho::engine {
namespace {

// Keys that take less memory than this are cheap enough to keep.
constexpr uint64_t kFewKeyBytes = 32 * kMiB;
constexpr size_t kLongKey = 48;

struct Planner {
  const CompiledQuery& query;
  const input::Sources& sources;
  const MemoryPlan& plan;
  ExecutionContext& context;
  const input::Sources::Survey& survey = sources.survey();

  // Calls `study` with a sample, where the input is large enough to repay that.
  void with_sample(size_t memory, size_t top, const auto& study) const try {
    constexpr uint64_t kMostPieces = 48;
    const bool may_need_disk = survey.bytes > plan.counting / 4;
    if (survey.sequential != 0 || (survey.bytes <= kFewKeyBytes && !may_need_disk)) return;
    const size_t pieces = may_need_disk ? kMostPieces : std::min(survey.bytes / (4 * kMiB), kMostPieces);
    study(Sample(query, sources, plan.reading, {pieces, memory, top}, context));
  } catch (const Error&) {
    // A sample is only advice. If the input is at fault, the first pass can say on which line.
  }

  // Where a short key has much of the input, only pairs can spread its values over the threads.
  bool suits_lists() const {
    if (!query.measures.is_holistic() || query.projection.keys.empty()) return false;
    bool has_heavy_key = false;
    with_sample(plan.counting, 1, [&](const Sample& sample) {
      has_heavy_key = sample.stats().largest_share() > 0.4 && sample.stats().mean_key_size() < kLongKey;
    });
    return !has_heavy_key;
  }

  // The input must last for a second pass, and the top be a small part of what a thread's table holds.
  bool suits_pruning() const {
    const uint64_t top = query.ordering.top();
    return survey.pipes == 0 && query.ordering.is_by_highest_count() && query.measures.size() == 0 &&
           top != 0 && top <= std::min(plan.counting / plan.threads / 512, 16 * kKiB);
  }

  // Long keys that hardly repeat, and are much of the input.
  bool suits_digests(const Sample& sample) const {
    const size_t key_size = sample.stats().mean_key_size();
    const auto key_bytes =
        static_cast<uint64_t>(sample.stats().estimated_keys() * static_cast<double>(key_size));
    return key_size >= kLongKey && sample.share_of_keys() >= 0.25 &&
           sample.distinct_keys() >= 8 * query.ordering.top() &&
           std::min(key_bytes, survey.bytes) > std::min<uint64_t>(8 * plan.counting, kFewKeyBytes);
  }

  std::unique_ptr<counting::Aggregation> make_pruner() const {
    const size_t top = query.ordering.top();
    const size_t buckets = std::min(plan.counting / plan.threads / 32, 64 * kKiB);
    auto bounds =
        std::make_unique<counting::TopNBounds>(top, buckets, context.workspace().hasher, context.budget());
    counting::PruningPlan pruning{plan.threads, plan.counting,
                                  sources.size() == 1 ? input::name_of(sources[0]) : "an input"};
    // Another pass costs most where the input must be decoded, and least where counting is most of the work.
    if (survey.sequential == 0) {
      pruning.patience =
          survey.bytes > kFewKeyBytes && query.projection.request.fields.empty() ? 0 : 8 * kMiB;
    }
    with_sample(plan.counting - bounds->sketching_memory(), top, [&](const Sample& sample) {
      const counting::FrequencyStats& stats = sample.stats();
      // A sample may show only a few of the top keys: sorted input has each in one place.
      pruning.is_skewed = stats.has_heavy_hitters((top + 7) / 8, buckets);
      // If the top keys come early, they will be in the tables, so sketching can start at once.
      if (stats.has_heavy_hitters(top, buckets) && sample.has_early(top)) pruning.patience = 0;
      if (!pruning.is_skewed && suits_digests(sample)) {
        bounds->count_digests_first(sample.nth_smallest_key(top));
      }
    });
    // Below the stop words, many keys are about as frequent as the top ones, and a sketch would seldom prove
    // them.
    if (query.projection.stop_list) pruning.patience = UINT64_MAX;
    return counting::make_top_n_pruner(std::move(bounds), pruning, context.workspace());
  }

  // The table holds the frequent keys of every field, so a larger one than usual pays.
  std::unique_ptr<counting::Aggregation> make_table_for_each() const {
    const StateLayout& layout = query.measures.layout();
    auto tables =
        counting::AggregationPlan::for_keys(Strategy::automatic, layout, plan.threads, plan.counting);
    tables.table_keys *= 2;
    return std::make_unique<counting::HashAggregation>(layout, tables, context.workspace().reseeded());
  }
};

}  // namespace

std::unique_ptr<counting::Aggregation> plan_all_entries(const StateLayout& layout, size_t threads,
                                                        size_t memory, ExecutionContext& context) {
  const Strategy strategy = context.options().strategy;
  if (strategy == Strategy::sort) {
    return std::make_unique<counting::SortAggregation>(layout, threads, memory, context.workspace());
  }
  return std::make_unique<counting::HashAggregation>(
      layout, counting::AggregationPlan::for_keys(strategy, layout, threads, memory),
      context.workspace().reseeded(), strategy == Strategy::partition);
}

std::unique_ptr<counting::Aggregation> plan_final_entries(const aggregate::Measures& measures, size_t threads,
                                                          size_t memory, ExecutionContext& context) {
  auto entries = plan_all_entries(measures.layout(), threads, memory, context);
  if (!measures.is_holistic()) return entries;
  return holistic::make_pair_aggregation(measures, std::move(entries), context.workspace());
}

std::unique_ptr<counting::Aggregation> plan_rows(const CompiledQuery& query, size_t threads, size_t memory,
                                                 ExecutionContext& context) {
  return query.projection.counts_patterns ? make_pattern_aggregation(query, threads, memory, context)
                                          : plan_final_entries(query.measures, threads, memory, context);
}

Method plan_ranking(const CompiledQuery& query, const input::Sources& sources, const MemoryPlan& plan,
                    ExecutionContext& context) {
  const Planner planner{query, sources, plan, context};
  const bool is_free = context.options().strategy == Strategy::automatic && !query.projection.counts_patterns;
  if (is_free && planner.suits_pruning()) return {planner.make_pruner()};
  if (is_free && planner.suits_lists()) {
    return {holistic::make_list_aggregation(query.measures, plan.threads, plan.counting, context.workspace()),
            holistic::Packing::lists};
  }
  if (is_free && query.subject.query.each && !query.measures.is_holistic()) {
    return {planner.make_table_for_each()};
  }
  return {plan_rows(query, plan.threads, plan.counting, context)};
}

}  // namespace tallyho::engine
