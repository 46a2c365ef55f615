#include "select/pipeline.hpp"

#include <algorithm>

#include "base/lines.hpp"
#include "select/head_kinds.hpp"
#include "values/key.hpp"

namespace tallyho::select {
namespace {

// The steps on parsed records, in their order. The value step follows them.
constexpr std::array kSteps{make_file_step,         make_message_step, make_like_step,
                            make_field_filter_step, make_time_step,    make_rate_step};

}  // namespace

std::vector<std::unique_ptr<Step>> make_record_steps(const StepTools& tools) {
  std::vector<std::unique_ptr<Step>> steps;
  for (const auto make_step : kSteps) {
    if (std::unique_ptr<Step> step = make_step(tools)) steps.push_back(std::move(step));
  }
  return steps;
}

Pipeline::Pipeline(const Projection& projection, Budget& budget)
    : projection_(projection),
      charge_(budget, sizeof(Pipeline)),
      matcher_(budget, projection.most_captures()),
      scanner_(projection.request, budget),
      batch_(projection.request.columns(), projection.derived_columns, budget),
      values_(projection.make_value_columns(budget)),
      keys_(projection, budget, matcher_),
      places_(budget) {
  // A literal is searched for in the text itself.
  if (!std::ranges::all_of(projection.patterns(), &text::Pattern::is_literal)) {
    budget.declare(text::ValidCopy::need());
  }
  // learn_kinds() reads an input's head into columns of its own.
  if (needs_kinds(projection)) {
    budget.declare({(projection.request.columns() + projection.derived_columns) * sizeof(Column)});
  }
  const StepTools tools{projection, budget, matcher_, values_};
  line_step_ = make_line_filter_step(tools);
  if (projection.takes_all_matches) matches_.emplace(projection, budget);
  steps_ = make_record_steps(tools);
  if (std::unique_ptr<Step> step = make_value_step(tools)) steps_.push_back(std::move(step));
  if (projection.splitter) words_.emplace(projection, budget, keys_);
  for (const ColumnRef column : projection.keys) key_columns_.push_back(&batch_[column]);
}

ChunkReport Pipeline::process(const input::Chunk& chunk, std::string_view name, const formats::Layout& layout,
                              bool baseline, KeySink& sink, const LateKinds::Turn* turn) {
  ChunkReport report;
  report.totals.filters.resize(projection_.filter_count());
  Problems problems(chunk.text, projection_.request.reading.strict);
  BatchScope scope{chunk.input, name, layout.style, baseline, report.totals, problems, !has_kept_rows_, turn};
  keys_.set_sink(sink, baseline);
  if (words_) words_->start(chunk.text, scope);
  try {
    if (projection_.ignores_lines()) {
      process_words(chunk, report);
    } else {
      scanner_.start(chunk, layout);
      while (!problems.stopped() && scanner_.split(batch_, scope)) process_batch(scope);
      report.lines = scanner_.lines();
    }
  } catch (const KeyFailure& failure) {
    problems.stop(failure.place, failure.reason);
  }
  has_kept_rows_ = !scope.wants_samples;
  report.problem = problems.first();
  report.fatal = problems.fatal();
  if (projection_.ngrams_cross_lines()) report.edges = words_->end_stream();
  return report;
}

void Pipeline::process_batch(BatchScope& scope) {
  if (line_step_) line_step_->apply(batch_, scope);
  scanner_.parse(batch_, scope);
  if (!matches_) return process_rows(scope);
  for (matches_->load(batch_); matches_->next(batch_, scope);) process_rows(scope);
}

void Pipeline::process_rows(BatchScope& scope) {
  for (const auto& step : steps_) step->apply(batch_, scope);
  scope.wants_samples &= batch_.size() == 0;
  if (projection_.each_columns.empty()) return write_keys();
  places_.clear();
  for (size_t place = 0; place < projection_.each_columns.size(); ++place) {
    // With its end mark, it is the start of each key.
    const std::string_view prefix = join_key(std::array{place_field(place, places_), kMissing}, places_);
    std::fill_n(batch_[projection_.keys[0]].begin(), batch_.size(), prefix);
    key_columns_[1] = &batch_[projection_.each_columns[place]];
    write_keys();
  }
}

void Pipeline::write_keys() {
  const KeyWriter::Rows rows{key_columns_, values_, batch_.parsed.records, batch_.size()};
  words_ ? words_->write(rows) : keys_.write(rows);
}

// Such chunks are cut between words. A line counts in the one where it begins, and a chunk that begins within
// a line has a context.
void Pipeline::process_words(const input::Chunk& chunk, ChunkReport& report) {
  if (chunk.text.empty()) return;
  report.lines = count_line_breaks(chunk.text);
  report.totals.records = report.lines + (chunk.text.ends_with('\n') ? 0 : 1) - (chunk.context ? 1 : 0);
  words_->write(chunk.text);
}

}  // namespace tallyho::select
