#include "engine/job.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "engine/scan.hpp"
#include "engine/skew_sample.hpp"
#include "input/reader.hpp"
#include "os/threads.hpp"

namespace tallyho::engine {

Job::Job(const Query& query, const InputList& inputs, const Options& options, const Tuning& tuning,
         Scope scope)
    : session_(options, tuning), inputs_(inputs), scope_(scope) {
  const bool compared = scope != Scope::part && inputs.has_baseline();
  // A mistake in the query is told at once, unless a saved result may yet give the query its meaning.
  const bool is_blank = takes_saved_query(query);
  saved::Subject subject{query, false, compared};
  // A part is not ranked, and the order may name a column that only the final comparison has.
  if (scope == Scope::part) subject.query.order = {};
  // Saved leaders may bring a comparison, and with it these columns.
  const bool sorts_a_comparison = query.order.sort == "change" || query.order.sort == "before";
  if (!is_blank && !sorts_a_comparison) task_.emplace(subject);
  session_.set_aside(input::Sources::memory(inputs));
  sources_.emplace(inputs, session_.budget(), session_.monitor(), is_blank);

  if (sources_->survey().saved) {
    subject = saved::adopt_first(*sources_, std::move(subject), session_.budget());
    task_.reset();
  }
  if (!task_) task_.emplace(std::move(subject));

  plan_ = make_plan(*task_, sources_->survey(), inputs, session_);
  session_.set_aside(plan_.overhead);
}

// Returns whether the lists took all of the input.
bool Job::read(aggregate::Lanes sinks, aggregate::ValueLists* lists) {
  const input::Sources::Survey& survey = sources_->survey();
  const auto phase = summary_.passes++ == 0 ? Progress::Phase::reading : Progress::Phase::recounting;
  session_.monitor().begin(phase, survey.pipes == 0 ? survey.bytes : 0);

  Scan scan(*task_, inputs_, sinks, session_.budget(), lists);
  input::Reader reader(
      *sources_, [&](size_t input) { return scan.recognizer(input); }, plan_.reading, session_.budget());
  os::run_in_parallel(session_.budget().system(), sinks.size(), [&](size_t lane) {
    try {
      reader.work([&](const input::Frame& frame) { scan.consume(lane, frame); });
    } catch (...) {
      session_.monitor().abandon();
      throw;
    }
  });

  const bool all_listed = scan.close_lists();
  totals_ = scan.totals();
  summary_.records = totals_.records;
  summary_.skipped = totals_.skipped;
  if (scope_ == Scope::whole) summary_.notes = task_->judge(totals_);
  return all_listed;
}

std::unique_ptr<Aggregator> Job::make_aggregator(size_t memory, aggregate::Sieve* sieve) {
  return std::make_unique<Aggregator>(task_->measures.layout(), session_.options().strategy, plan_.threads,
                                      memory, session_.workspace(), sieve);
}

std::unique_ptr<Aggregator> Job::count(aggregate::Sieve* sieve) {
  std::unique_ptr<Aggregator> counts = make_aggregator(plan_.counting, sieve);
  read(counts->lanes());
  return counts;
}

std::unique_ptr<Aggregator> Job::count_all() {
  if (task_->subject.leaders) {
    fail("saved leaders lack the other keys, so they cannot be saved as a whole result");
  }
  return count(nullptr);
}

std::optional<aggregate::Sieve> Job::make_sieve() {
  const rank::Ordering& ordering = task_->ordering;
  const input::Sources::Survey& survey = sources_->survey();
  if (session_.options().strategy != Strategy::automatic || survey.pipes != 0 ||
      !ordering.is_by_highest_count() || task_->measures.size() != 0) {
    return std::nullopt;
  }
  const size_t lane = plan_.counting / plan_.threads;
  const size_t buckets = std::min(lane / 32, 64 * kKiB);
  // The top must be a small part of what a front table holds.
  if (ordering.top() == 0 || ordering.top() > std::min(lane / 512, 16 * kKiB)) return std::nullopt;
  // Another pass costs least where counting is most of the work, and most where the input must be decoded.
  const bool is_mostly_counting = task_->selection.request().fields.empty() && survey.bytes > 32 * kMiB;
  const uint64_t patience = survey.sequential != 0 ? UINT64_MAX : is_mostly_counting ? 0 : 8 * kMiB;
  aggregate::Sieve sieve(ordering.top(), buckets, patience, session_.workspace().hasher, session_.budget());
  const bool may_need_disk = survey.bytes > plan_.counting / 4;
  if (may_need_disk && survey.sequential == 0 &&
      sample_looks_skewed(*task_, *sources_, plan_, sieve, session_)) {
    sieve.expect_skew();
  }
  return sieve;
}

std::unique_ptr<rank::Ranker> Job::rank_with_lists() {
  // Lists follow records, not distinct values, so however large the budget they get only so much.
  const size_t list_memory = std::min(plan_.counting / 2, 1536 * kMiB);
  spill::Workspace& workspace = session_.workspace();
  aggregate::ValueLists lists(task_->measures, plan_.threads, list_memory, workspace.hasher,
                              workspace.budget);
  std::unique_ptr<Aggregator> counts = make_aggregator(plan_.counting - list_memory, nullptr);
  if (!read(counts->lanes(), &lists)) {
    return rank_counts(std::move(counts), task_->ordering, workspace, summary_);
  }

  auto ranker =
      std::make_unique<rank::Ranker>(task_->ordering, plan_.threads, plan_.counting - list_memory, workspace);
  os::run_in_parallel(workspace.budget.system(), plan_.threads,
                      [&](size_t lane) { lists.send(lane, plan_.threads, *ranker->lanes()[lane]); });
  summary_.strategy = "hash";
  summary_.distinct = ranker->keys_seen();
  return ranker;
}

std::unique_ptr<rank::Ranker> Job::rank() {
  if (task_->subject.leaders) {
    auto ranker = std::make_unique<rank::Ranker>(task_->ordering, plan_.threads, plan_.counting / 4 * 3,
                                                 session_.workspace());
    read(ranker->lanes());
    summary_.strategy = "sort";
    return ranker;
  }
  if (session_.options().strategy == Strategy::automatic && aggregate::ValueLists::serves(task_->measures) &&
      plan_.counting >= plan_.threads * Shares::kRoomy) {
    return rank_with_lists();
  }
  std::optional<aggregate::Sieve> sieve = make_sieve();
  for (std::optional<std::pair<uint64_t, uint64_t>> first_pass;;) {
    std::unique_ptr<Aggregator> counts = count(sieve ? &*sieve : nullptr);
    const std::pair this_pass(counts->fingerprint(), totals_.counted);
    if (first_pass.value_or(this_pass) != this_pass) {
      fail(inputs_.size() == 1 ? input::name_of(inputs_[0]) : "an input",
           " changed between two passes over it");
    }
    first_pass = this_pass;
    if (auto ranker = rank_counts(std::move(counts), task_->ordering, session_.workspace(), summary_)) {
      return ranker;
    }
  }
}

Summary run(const Query& query, const InputList& inputs, RowSink& sink, const Options& options,
            const Tuning& tuning) {
  Job job(query, inputs, options, tuning);
  const std::unique_ptr<rank::Ranker> ranker = job.rank();
  send_rows(*ranker, job.task().ordering, job.totals().counted, sink, job.session().budget());
  return job.session().summary(job.summary());
}

}  // namespace tallyho::engine

tallyho::Summary tallyho::run(const Query& query, const InputList& inputs, RowSink& sink,
                              const Options& options) {
  return engine::run(query, inputs, sink, options, {});
}
