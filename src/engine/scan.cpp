#include "engine/scan.hpp"

#include "base/fail.hpp"
#include "input/sources.hpp"
#include "select/recognition.hpp"

namespace tallyho::engine {
namespace {

std::optional<int64_t> time_changed(const Input& input) {
  const std::optional<os::FileStatus> status = os::status_of(input.path);
  return status && status->is_regular() ? std::make_optional(status->modified.first) : std::nullopt;
}

}  // namespace

Scan::Scan(const CompiledQuery& query, const InputList& inputs, Sinks sinks, Budget& budget,
           holistic::Packing packing)
    : query_(query),
      inputs_(inputs),
      budget_(budget),
      sinks_(sinks.begin(), sinks.end()),
      packing_(packing),
      workers_(sinks.size()) {}

Need Scan::thread_need(const CompiledQuery& query, bool reads_saved_results) {
  Budget budget(SIZE_MAX);
  FunctionSink nowhere([](const Entries& /*entries*/) {});
  Worker worker(query, holistic::Packing::pairs, nowhere, budget);
  if (reads_saved_results) worker.saved_reader.emplace(query.subject, query.ordering, budget);
  return budget.need();
}

Scan::Worker& Scan::worker(size_t thread) {
  if (!workers_[thread]) {
    workers_[thread] = std::make_unique<Worker>(query_, packing_, *sinks_[thread], budget_);
  }
  return *workers_[thread];
}

input::Recognizer Scan::recognizer(size_t input) {
  return [this, input](std::string_view head, input::HeadEnd end) { return recognize(input, head, end); };
}

std::optional<input::Framing> Scan::recognize(size_t input, std::string_view head, input::HeadEnd end) {
  const std::string name = input::name_of(source(input));
  std::unique_ptr<formats::Layout> layout;
  if (!head.starts_with(input::kSavedMagic)) {
    if (query_.subject.leaders) fail(name, ": saved leaders merge only with other leaders");
    layout = select::recognize(query_.projection, name, {head, end, time_changed(source(input))}, budget_);
    if (!layout) return std::nullopt;
  }

  const std::lock_guard lock(mutex_);
  InputState& state = open_inputs_[input];
  state.name = name;
  if (!layout) return input::Framing{.cutter = saved::make_cutter(), .size_factor = saved::kBlockSizeFactor};
  if (!starts_in_mid_file(input)) {
    state.lines = count_line_breaks(head.substr(0, layout->header_size));
    for (const std::string& note : layout->notes) {
      state.audit.totals.notes.push_back(concat(name, ": ", note));
    }
  }
  totals_.add({.names = layout->names});
  const bool crosses_lines = query_.projection.ngrams_cross_lines();
  if (crosses_lines) state.stitcher.emplace(query_.projection, budget_);
  state.layout = std::move(layout);
  return input::Framing{select::make_cutter(query_.projection, *state.layout), state.layout->header_size,
                        state.layout->splittable && !crosses_lines};
}

void Scan::consume(size_t thread, const input::Frame& frame) {
  std::unique_lock lock(mutex_);
  InputState& state = open_inputs_.at(frame.chunk.input);
  lock.unlock();
  settle(thread, state, frame, process(thread, state, frame));
  // An unusually long record leaves much scratch memory behind.
  if (frame.storage.size() > 64 * kKiB) workers_[thread].reset();
}

void Scan::pass_over(const input::Frame& frame) {
  if (!frame.problem.empty()) return consume(0, frame);
  InputState& state = open_inputs_.at(frame.chunk.input);
  state.late_kinds.skip(frame.chunk.sequence);
  settle(0, state, frame, {.report = {.lines = count_line_breaks(frame.chunk.text)}, .last = frame.last});
}

Scan::ChunkResult Scan::process(size_t thread, InputState& state, const input::Frame& frame) {
  const input::Chunk& chunk = frame.chunk;
  const bool baseline = is_baseline(chunk.input);
  const LateKinds::Turn turn(state.late_kinds, chunk.sequence);
  ChunkResult result{.last = frame.last};
  if (!frame.problem.empty()) result.report.fatal = {0, frame.problem};
  if (result.report.fatal || chunk.text.empty()) return result;

  auto& [pipeline, encoder, saved_reader] = worker(thread);
  if (state.layout) {
    result.report = pipeline.process(chunk, state.name, *state.layout, baseline, *encoder, &turn);
    result.report.totals.counted = encoder->take_counted();
    return result;
  }
  const auto side =
      baseline && query_.measures.is_compared() ? aggregate::Side::baseline : aggregate::Side::current;
  FunctionSink on_side([&, &to = *encoder](const Entries& entries) { to.add(entries, side); });
  if (!saved_reader) saved_reader.emplace(query_.subject, query_.ordering, budget_);
  result.audit = saved_reader->read(chunk.text, state.name, baseline,
                                    query_.subject.leaders ? *sinks_[thread] : on_side);
  if (side == aggregate::Side::baseline) result.audit.totals.counted = 0;
  return result;
}

// Takes the results of an input's chunks in their order, as far as they have come.
void Scan::settle(size_t thread, InputState& state, const input::Frame& frame, ChunkResult result) {
  const size_t input = frame.chunk.input;
  std::unique_lock lock(state.mutex);
  state.waiting.emplace(frame.chunk.sequence, std::move(result));
  while (auto node = state.waiting.extract(state.chunks_settled)) {
    const auto& [report, audit, last] = node.mapped();
    if (report.fatal) fail(place(input, state, *report.fatal));
    state.audit.add(audit);
    Totals& totals = state.audit.totals;
    totals.add(report.totals);
    if (report.problem && totals.first_problem.empty()) {
      totals.first_problem = place(input, state, *report.problem);
    }
    if (state.stitcher) {
      state.stitcher->join(report.edges, is_baseline(input), *worker(thread).encoder);
      totals.counted += worker(thread).encoder->take_counted();
    }
    state.lines += report.lines;
    ++state.chunks_settled;
    if (!last) continue;
    lock.unlock();
    return close_input(input);
  }
}

void Scan::close_input(size_t input) {
  const std::lock_guard lock(mutex_);
  const auto node = open_inputs_.extract(input);
  const saved::Audit& audit = node.mapped().audit;
  audit.check(node.mapped().name);
  saved_counts_ += audit.counts;
  if (saved_counts_ >= kCountLimit / 2) {
    fail(node.mapped().name, ": the counts pass the limit of 2^54");
  }
  if (!audit.totals.first_problem.empty() && input < input_of_first_problem_) {
    totals_.first_problem.clear();
    input_of_first_problem_ = input;
  }
  totals_.add(audit.totals);
  lineage_.add(audit.lineage);
}

bool Scan::starts_in_mid_file(size_t input) const {
  return source(input).range && source(input).range->begin != 0;
}

std::string Scan::place(size_t input, const InputState& state, const Problem& problem) const {
  if (!state.layout) return concat(state.name, ": ", problem.reason);
  const std::string range =
      starts_in_mid_file(input) ? concat(" (lines from byte ", source(input).range->begin, ')') : "";
  return concat(state.name, range, ':', state.lines + problem.line + 1, ": ", problem.reason);
}

saved::Lineage Scan::lineage() const {
  saved::Lineage lineage = lineage_;
  for (const auto& [input, state] : open_inputs_) lineage.add(state.audit.lineage);
  return lineage;
}

Totals Scan::take_news() {
  Totals news = std::exchange(totals_, {});
  for (auto& [input, state] : open_inputs_) news.add(std::exchange(state.audit.totals, {}));
  for (std::unique_ptr<Worker>& worker : workers_) worker.reset();
  return news;
}

}  // namespace tallyho::engine
