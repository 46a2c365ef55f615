#include "engine/query_run.hpp"

#include "base/fail.hpp"
#include "counting/sort_aggregation.hpp"
#include "engine/field_search.hpp"
#include "engine/own_output.hpp"
#include "engine/planner.hpp"
#include "engine/scan.hpp"
#include "engine/tables.hpp"
#include "input/reader.hpp"
#include "rank/ranker.hpp"
#include "rank/rows.hpp"
#include "saved/files.hpp"
#include "saved/shards.hpp"
#include "select/diagnosis.hpp"
#include "select/kinds.hpp"

namespace tallyho::engine {
namespace {

// A part is some of a job's input, so it may lack a field. Only a compared part keeps its baselines apart.
enum class Scope : uint8_t { whole, part, compared_part };

// A query over inputs that end: it surveys them, plans, and makes as many passes as it takes.
class QueryRun {
 public:
  QueryRun(const Query& query, const InputList& inputs, Tables tables, const Options& options,
           const Tuning& tuning, Scope scope, const input::Sources::Exclusion& excludes = nullptr)
      : context_(options, tuning), tables_(std::move(tables)), scope_(scope) {
    const bool compared = scope != Scope::part && (inputs.has_baseline() || tables_.has_baseline());
    // A mistake in the query is told at once, unless a saved result may yet give the query its meaning.
    const bool is_blank = takes_saved_query(query);
    saved::Subject subject{inputs.size() == 0 ? tables_.adapt(query) : query, false, compared};
    // A part is not ranked, and the order may name a column that only the final comparison has.
    if (scope == Scope::part) subject.query.order = {};
    // Saved leaders may yet turn out to be a comparison.
    const bool sorts_a_comparison = rank::is_column_of_comparison(query.order.sort);
    if (!is_blank && !sorts_a_comparison) query_.emplace(subject);
    sources_.emplace(inputs, context_.budget(), context_.monitor(),
                     is_blank || needs_field_search(subject.query), excludes);
    sources_->survey_more_pipes(tables_.size());
    context_.set_aside(sources_->memory());

    if (sources_->survey().saved) {
      subject = saved::adopt_first(*sources_, std::move(subject), context_.budget());
      query_.reset();
    } else if (needs_field_search(subject.query)) {
      formats::FoundFields found = find_fields(*sources_, query.reading, context_.budget());
      subject.fields = std::move(found.fields);
      first_notes_ = std::move(found.notes);
      query_.reset();
    }
    if (!query_) query_.emplace(std::move(subject));

    plan_ = plan_memory(*query_, sources_->survey(), context_);
    plan_unpacking(plan_, sources_->survey(), context_.options());
    context_.set_aside(plan_.overhead);
  }

  // One of these two may be called, once.
  Summary to_rows(RowSink& sink) {
    const std::unique_ptr<rank::Ranker> ranker = rank(query_->ordering);
    if (query_->ordering.has_surprise() && !lineage_.is_whole()) {
      fail("--sort surprise needs the totals of all keys, and the inputs hold only some of the saved shards");
    }
    rank::send_rows([&](EntrySink& rows) { ranker->drain(rows); }, query_->ordering, totals_.counted, sink,
                    context_.budget(), units_);
    return context_.summary(summary_);
  }

  Summary to_files(const Destination& destination) {
    saved::Files files(destination, query_->subject, query_->measures, context_.budget());
    if (destination.leaders) {
      const rank::Ordering ordering = query_->ordering.for_leaders();
      const std::unique_ptr<rank::Ranker> ranker = rank(ordering);
      files.begin(totals_, lineage_);
      ranker->drain(files);
    } else {
      const std::unique_ptr<counting::Aggregation> entries = sort_all(destination.shards);
      files.begin(totals_, lineage_);
      entries->drain(std::array<EntrySink*, 1>{&files});
    }
    files.finish();
    return context_.summary(summary_);
  }

 private:
  // One pass over the inputs.
  void read(Sinks sinks, holistic::Packing packing = holistic::Packing::pairs) {
    const input::Sources::Survey& survey = sources_->survey();
    const auto phase = summary_.passes++ == 0 ? Progress::Phase::reading : Progress::Phase::recounting;
    context_.monitor().begin(phase, survey.pipes == 0 ? survey.bytes : 0);

    Scan scan(*query_, sinks, context_.budget(), packing);
    tables_.read(scan, *query_, plan_, context_);
    input::Reader reader(*sources_, std::bind_front(&Scan::recognizer, &scan), plan_.reading,
                         context_.budget());
    scan.consume_all(context_.monitor(), [&](const auto& consume) { reader.work(consume); });

    totals_ = scan.totals();
    totals_.add({.notes = first_notes_});
    if (scope_ == Scope::whole && totals_.records == 0) reader.omissions().fail_if_fields_lacked();
    std::ranges::move(reader.omissions().take_notes(), std::back_inserter(totals_.notes));
    summary_.records = totals_.records;
    summary_.skipped = totals_.skipped;
    lineage_ = scan.lineage();
    units_ = select::units_of_measures(query_->projection, totals_);
    if (scope_ != Scope::whole) return;
    summary_.notes = select::judge(query_->projection, totals_);
    lineage_.judge(summary_.notes);
  }

  std::unique_ptr<rank::Ranker> rank(const rank::Ordering& ordering) {
    spill::Workspace& workspace = context_.workspace();
    if (query_->subject.leaders) {  // Their entries are final, and each key comes once.
      auto ranker =
          std::make_unique<rank::Ranker>(ordering, plan_.threads, plan_.counting / 4 * 3, workspace);
      read(ranker->sinks());
      summary_.strategy = "sort";
      return ranker;
    }
    for (auto [aggregation, packing] = plan_ranking(*query_, *sources_, plan_, context_);;
         aggregation = aggregation->next_pass()) {
      read(aggregation->sinks(), packing);
      if (auto ranker = rank::Ranker::of(*aggregation, ordering, workspace, summary_)) return ranker;
    }
  }

  // Every entry, ready to be drained shard by shard in the order of the keys.
  std::unique_ptr<counting::Aggregation> sort_all(unsigned shards) {
    if (query_->subject.leaders) {
      fail("saved leaders lack the other keys, so they cannot be saved as a whole result");
    }
    const StateLayout& layout = query_->measures.layout();
    auto entries = plan_all_entries(layout, plan_.threads, plan_.counting, context_);
    read(entries->sinks());
    sources_->close();  // Shards may need the descriptors.
    // A histogram stays in one shard: printed alone, a part of it would show the others' buckets as 0.
    if (shards != 0 && query_->ordering.header().timed && !query_->projection.has_key()) shards = 1;
    // So do shapes, since patterns are learnt from all of them at once.
    if (shards != 0 && query_->projection.counts_patterns) shards = 1;
    if (!entries->is_sorted() || shards != 0) {
      entries = counting::SortAggregation::of(*entries, layout, context_.workspace(), [&](EntrySink* sink) {
        return saved::ShardMarker(shards, query_->measures, *sink, context_.budget());
      });
    }
    entries->finish([](size_t /*memory*/) { return true; });
    summary_.strategy = entries->method();
    return entries;
  }

  ExecutionContext context_;
  Tables tables_;
  Scope scope_;
  std::optional<CompiledQuery> query_;
  std::optional<input::Sources> sources_;
  MemoryPlan plan_;
  std::vector<std::string> first_notes_;
  Totals totals_;
  std::vector<std::string> units_;
  saved::Lineage lineage_;
  Summary summary_;
};

}  // namespace

Summary run(const Query& query, const InputList& inputs, RowSink& sink, const Options& options,
            const Tuning& tuning, std::span<const ArrowInput> tables) {
  return QueryRun(query, inputs, Tables(tables), options, tuning, Scope::whole).to_rows(sink);
}

Summary save(const Query& query, const InputList& inputs, const Destination& destination,
             const Options& options, const Tuning& tuning, std::span<const ArrowInput> tables) {
  const bool compared = inputs.has_baseline() || std::ranges::any_of(tables, &ArrowInput::baseline);
  saved::check_destination(destination, inputs, compared, *tuning.system);
  const Scope part = destination.leaders ? Scope::compared_part : Scope::part;
  return QueryRun(query, inputs, Tables(tables), options, tuning, destination.part ? part : Scope::whole,
                  [&](const std::string& path) { return is_own_output(path, destination, *tuning.system); })
      .to_files(destination);
}

}  // namespace tallyho::engine

tallyho::Summary tallyho::run(const Query& query, const InputList& inputs, RowSink& sink,
                              const Options& options) {
  return engine::run(query, inputs, sink, options, {});
}

tallyho::Summary tallyho::save(const Query& query, const InputList& inputs, const Destination& destination,
                               const Options& options) {
  return engine::save(query, inputs, destination, options, {});
}

tallyho::Summary tallyho::run(const Query& query, std::span<const ArrowInput> tables, const InputList& files,
                              RowSink& sink, const Options& options) {
  return engine::run(query, files, sink, options, {}, tables);
}

tallyho::Summary tallyho::save(const Query& query, std::span<const ArrowInput> tables, const InputList& files,
                               const Destination& destination, const Options& options) {
  return engine::save(query, files, destination, options, {}, tables);
}
