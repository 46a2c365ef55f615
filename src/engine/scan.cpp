#include "engine/scan.hpp"

#include "base/fail.hpp"
#include "formats/name_match.hpp"
#include "formats/recognize.hpp"
#include "input/omissions.hpp"
#include "select/recognition.hpp"

namespace tallyho::engine {
namespace {

// Whether an input has all the fields that are asked for, so that it must have been refused for another
// reason.
bool has_fields(const formats::Request& request, std::string_view name, const formats::Head& head,
                Budget& budget) try {
  std::vector<std::string> names;
  for (FieldList::Entry& field :
       formats::describe(request.reading, name, head.text, head.end, budget).fields) {
    names.push_back(std::move(field.name));
  }
  return std::ranges::all_of(request.fields, [&](const formats::FieldRef& field) {
    return field.number != 0 || formats::find_name(field.is_time() ? "time" : field.name, names);
  });
} catch (const Error&) {
  return !request.has_names();
}

}  // namespace

Scan::Scan(const CompiledQuery& query, Sinks sinks, Budget& budget, holistic::Packing packing)
    : query_(query),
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

input::Recognizer Scan::recognizer(input::Origin origin) {
  return [this, origin = std::move(origin)](std::string_view head, input::HeadEnd end) {
    return recognize(origin, head, end);
  };
}

std::unique_ptr<formats::Layout> Scan::find_layout(const input::Origin& origin,
                                                   const formats::Head& head) try {
  return select::recognize(query_.projection, origin.name, head, budget_);
} catch (const Error& error) {
  if (!origin.optional || error.kind() != Error::Kind::failure ||
      has_fields(query_.projection.request, origin.name, head, budget_)) {
    throw;
  }
  // So the check that some record had each field is made, even if this is only a part of a job.
  const std::lock_guard lock(mutex_);
  totals_.fields_seen |= kRecordSeen;
  throw input::Unsuitable(input::Omission::no_field, error.what());
}

std::optional<input::Framing> Scan::recognize(const input::Origin& origin, std::string_view head,
                                              input::HeadEnd end) {
  if (origin.baseline && query_.subject.is_split()) fail_usage("choose one of --vs and --vs-before");
  const std::string& name = origin.name;
  std::unique_ptr<formats::Layout> layout;
  if (!head.starts_with(input::kSavedMagic)) {
    if (query_.subject.leaders) fail(name, ": saved leaders merge only with other leaders");
    layout = find_layout(origin, {head, end, inputs_grow_ ? std::nullopt : origin.changed});
    if (!layout) return std::nullopt;
  }

  const std::lock_guard lock(mutex_);
  InputState& state = open_inputs_[origin.number];
  state.origin = origin;
  if (origin.optional) note_mixture(layout == nullptr);
  if (!layout) return input::Framing{.cutter = saved::make_cutter(), .size_factor = saved::kBlockSizeFactor};
  if (!origin.starts_in_mid_file()) {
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

void Scan::open(const input::Origin& origin, std::unique_ptr<formats::Layout> layout) {
  InputState& state = open_inputs_[origin.number];
  state.origin = origin;
  state.layout = std::move(layout);
  if (query_.projection.ngrams_cross_lines()) state.stitcher.emplace(query_.projection, budget_);
}

// A result that was saved beside its own logs would count them twice.
void Scan::note_mixture(bool is_saved) {
  if (has_found_text_ && has_found_saved_) return;
  (is_saved ? has_found_saved_ : has_found_text_) = true;
  if (has_found_text_ && has_found_saved_) {
    totals_.notes.emplace_back("saved results were found among files of text, and both are counted");
  }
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
  const bool baseline = state.origin.baseline;
  const LateKinds::Turn turn(state.late_kinds, chunk.sequence);
  ChunkResult result{.last = frame.last};
  if (!frame.problem.empty()) result.report.fatal = {0, frame.problem};
  if (result.report.fatal || chunk.text.empty()) return result;

  auto& [pipeline, encoder, saved_reader] = worker(thread);
  if (state.layout) {
    result.report = pipeline.process(chunk, state.origin.name, *state.layout, baseline, *encoder, &turn);
    result.report.totals.counted = encoder->take_counted();
    return result;
  }
  const auto side =
      baseline && query_.measures.is_compared() ? aggregate::Side::baseline : aggregate::Side::current;
  FunctionSink on_side([&, &to = *encoder](const Entries& entries) { to.add(entries, side); });
  if (!saved_reader) saved_reader.emplace(query_.subject, query_.ordering, budget_);
  const bool has_sides = query_.subject.leaders || query_.subject.is_split();
  result.audit =
      saved_reader->read(chunk.text, state.origin.name, baseline, has_sides ? *sinks_[thread] : on_side);
  if (side == aggregate::Side::baseline) result.audit.totals.counted = 0;
  return result;
}

// Takes the results of an input's chunks in their order, as far as they have come.
void Scan::settle(size_t thread, InputState& state, const input::Frame& frame, ChunkResult result) {
  std::unique_lock lock(state.mutex);
  state.waiting.emplace(frame.chunk.sequence, std::move(result));
  while (auto node = state.waiting.extract(state.chunks_settled)) {
    const auto& [report, audit, last] = node.mapped();
    if (report.fatal) fail(place(state, *report.fatal));
    state.audit.add(audit);
    Totals& totals = state.audit.totals;
    totals.add(report.totals);
    if (report.problem && totals.first_problem.empty()) {
      totals.first_problem = place(state, *report.problem);
    }
    if (state.stitcher) {
      state.stitcher->join(report.edges, state.origin.baseline, *worker(thread).encoder);
      totals.counted += worker(thread).encoder->take_counted();
    }
    state.lines += report.lines;
    ++state.chunks_settled;
    if (!last) continue;
    lock.unlock();
    return close_input(frame.chunk.input);
  }
}

void Scan::close_input(size_t input) {
  const std::lock_guard lock(mutex_);
  const auto node = open_inputs_.extract(input);
  const saved::Audit& audit = node.mapped().audit;
  const input::Origin& origin = node.mapped().origin;
  audit.check(origin.name);
  saved_counts_ += audit.counts;
  if (saved_counts_ >= kCountLimit / 2) fail(origin.name, ": the counts pass the limit of 2^54");
  if (!audit.totals.first_problem.empty() && origin.order() < input_of_first_problem_) {
    totals_.first_problem.clear();
    input_of_first_problem_ = origin.order();
  }
  totals_.add(audit.totals);
  lineage_.add(audit.lineage);
}

std::string Scan::place(const InputState& state, const Problem& problem) {
  const input::Origin& origin = state.origin;
  if (!state.layout) return concat(origin.name, ": ", problem.reason);
  const std::string range =
      origin.starts_in_mid_file() ? concat(" (lines from byte ", origin.range->begin, ')') : "";
  return concat(origin.name, range, ':', state.lines + problem.line + 1, ": ", problem.reason);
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
