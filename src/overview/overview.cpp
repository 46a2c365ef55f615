// The overview: one pass in which each input is outlined and scanned, and then the page.
#include "tallyho/overview.hpp"

#include <mutex>
#include <ranges>

#include "base/fail.hpp"
#include "engine/pattern_aggregation.hpp"
#include "engine/planner.hpp"
#include "engine/workers.hpp"
#include "input/reader.hpp"
#include "overview/drain.hpp"
#include "overview/input_scan.hpp"
#include "overview/operands.hpp"
#include "overview/outline.hpp"
#include "select/diagnosis.hpp"

namespace tallyho::overviews {
namespace {

Query checked(const Query& query, const InputList& inputs) {
  constexpr uint64_t kMostRows = 100;
  const Query allowed{.ignore_case = query.ignore_case,
                      .time = query.time,
                      .reading = query.reading,
                      .filters = query.filters,
                      .order = {.top = query.order.top},
                      .message = query.message};
  if (query != allowed || inputs.has_baseline()) {
    fail_usage(
        "--overview chooses what to count, so it takes only -n, -i, filters and the options of the input");
  }
  if (query.order.top > kMostRows) {
    fail_usage("--overview shows at most ", kMostRows, " rows of each part; its commands give more");
  }
  for (const Input& input : inputs) {
    if (input.range) fail_usage("--overview reads whole files; leave out --range");
  }
  return query;
}

// The user's filters, in the query that takes the most memory.
saved::Subject with_patterns(Query query) {
  query.patterns = true;
  return {std::move(query)};
}

class OverviewRun {
 public:
  OverviewRun(const Query& query, const InputList& inputs, const Options& options)
      : given_(checked(query, inputs)),
        inputs_(inputs),
        context_(options, {}),
        sources_(inputs, context_.budget(), context_.monitor()),
        sections_(context_.budget()) {
    engine::require_memory_for_patterns("--overview", context_.budget());
    context_.set_aside(sources_.memory());
    plan_ = engine::plan_memory(engine::CompiledQuery(with_patterns(given_)), sources_.survey(), context_);
    context_.set_aside(plan_.overhead);
  }

  Overview run() {
    const StateLayout no_state;
    const aggregate::Measures sum(std::array{Measure{Measure::Kind::sum}}, false);
    // The plan is for one query. What is left here is for the others, and for the tallies.
    TopicCounts counted{engine::plan_all_entries(no_state, plan_.threads, plan_.counting / 2, context_),
                        engine::plan_all_entries(sum.layout(), plan_.threads, plan_.counting / 6, context_)};
    read(counted);
    page_.summary.strategy = drain(std::move(counted), sum, sections_.tallies(), context_);
    write_sections();
    page_.summary.passes = 1;
    page_.summary = context_.summary(std::move(page_.summary));
    return std::move(page_);
  }

 private:
  struct OpenInput {
    std::unique_ptr<InputScan> scan;
    Section& section;
    Section::Order order;
  };

  void read(const TopicCounts& into) {
    const input::Sources::Survey& survey = sources_.survey();
    context_.monitor().begin(Progress::Phase::reading, survey.pipes == 0 ? survey.bytes : 0);
    const auto open = [&](const input::Origin& origin) -> input::Recognizer {
      return std::bind_front(&OverviewRun::recognize, this, origin, std::cref(into));
    };
    input::Reader reader(sources_, open, plan_.reading, context_.budget());
    engine::run_workers(context_.budget().system(), context_.monitor(), plan_.threads, [&](size_t thread) {
      reader.work([&](const input::Frame& frame) { consume(thread, frame); });
    });
    if (sections_.tallies().empty()) reader.omissions().fail_if_fields_lacked();
    page_.summary.notes = reader.omissions().take_notes();
  }

  std::optional<input::Framing> recognize(const input::Origin& origin, const TopicCounts& into,
                                          std::string_view head, input::HeadEnd end) {
    if (head.starts_with(input::kSavedMagic)) {
      throw input::Unsuitable(
          input::Omission::not_text,
          origin.name + " is a saved result, which has no records to give an overview of");
    }
    const std::optional<Outline> outline =
        outline_of(given_, origin.name, {head, end, origin.changed}, context_.budget());
    if (!outline) return std::nullopt;
    if (outline->topics.empty()) return input::Framing{std::make_unique<input::Cutter>()};
    auto scan = std::make_unique<InputScan>(*outline, into, context_.budget());
    std::optional<input::Framing> framing = scan->recognize(origin, head, end);
    if (!framing) return std::nullopt;

    const std::lock_guard lock(mutex_);
    const auto [section, ids] = sections_.enrol(origin, *outline);
    section.totals.add({.notes = outline->notes});
    scan->set_ids(ids);
    open_inputs_.try_emplace(origin.number, std::move(scan), section, origin.order());
    return framing;
  }

  void consume(size_t thread, const input::Frame& frame) {
    std::unique_lock lock(mutex_);
    const auto open = open_inputs_.find(frame.chunk.input);
    if (open == open_inputs_.end()) return;  // It is blank.
    const auto& [scan, section, order] = open->second;
    lock.unlock();
    if (!scan->consume(thread, frame)) return;
    lock.lock();
    section.add(order, scan->totals());
    open_inputs_.erase(open);
  }

  // Where some section has records, a filter that left another empty needs no explanation.
  void write_sections() {
    const select::Projection filters(with_patterns(given_).query);
    const std::vector<const Section*> all = sections_.in_order();
    for (const Section* section : all) {
      const Totals& totals = section->totals;
      page_.summary.records += totals.records;
      page_.summary.skipped += totals.skipped;
      std::vector<std::string> notes =
          page_.sections.empty() ? select::judge(filters, totals) : select::notes_on(totals);
      std::ranges::move(notes, std::back_inserter(page_.summary.notes));
      if (totals.counted == 0 && !page_.sections.empty()) continue;
      const std::string operands = all.size() == 1 ? operands_for(inputs_) : operands_for(*section, sources_);
      page_.sections.push_back({section->format,
                                std::ranges::to<std::vector>(section->files | std::views::values),
                                totals.counted});
      if (totals.counted != 0) page_.sections.back().parts = sections_.parts_of(*section, operands);
    }
  }

  const Query given_;
  const InputList& inputs_;
  engine::ExecutionContext context_;
  input::Sources sources_;
  engine::MemoryPlan plan_;
  Overview page_;

  std::mutex mutex_;  // Guards the rest while the inputs are read.
  Sections sections_;
  std::map<size_t, OpenInput> open_inputs_;
};

}  // namespace
}  // namespace tallyho::overviews

tallyho::Overview tallyho::overview(const Query& query, const InputList& inputs, const Options& options) {
  return overviews::OverviewRun(query, inputs, options).run();
}
