// Filters and derived columns. Each is a step, which a thread applies to one batch after another.
#pragma once

#include <memory>
#include <vector>

#include "batch/column_batch.hpp"
#include "select/projection.hpp"
#include "text/matcher.hpp"

namespace tallyho::select {

class Step {
 public:
  virtual ~Step() = default;
  virtual void apply(ColumnBatch& batch, BatchScope& scope) = 0;
};

// What a thread lends to its steps.
struct StepTools {
  const Projection& projection;
  Budget& budget;
  text::Matcher& matcher;
  ValueColumns& values;
};

// Each returns null where the query has no use for the step. pipeline.cpp has their order.
std::unique_ptr<Step> make_line_filter_step(const StepTools& tools);   // -g, -v and -e
std::unique_ptr<Step> make_file_step(const StepTools& tools);          // @file
std::unique_ptr<Step> make_message_step(const StepTools& tools);       // For --patterns and --like
std::unique_ptr<Step> make_like_step(const StepTools& tools);          // --like
std::unique_ptr<Step> make_field_filter_step(const StepTools& tools);  // -w
std::unique_ptr<Step> make_time_step(const StepTools& tools);   // --since, --until, --vs-before, --every
std::unique_ptr<Step> make_rate_step(const StepTools& tools);   // --rate
std::unique_ptr<Step> make_value_step(const StepTools& tools);  // What the measures read

// Those that the query needs between parsing and the value step, in their order.
std::vector<std::unique_ptr<Step>> make_record_steps(const StepTools& tools);

// Keeps the rows that are `wanted`, and adds to the filter's totals. `tested` is the column that it tests, if
// its values would help to explain an empty result.
void filter(ColumnBatch& batch, BatchScope& scope, FilterTotals& totals, const Column* tested,
            const auto& wanted) {
  const size_t rows = batch.size();
  batch.keep(scope.problems, wanted);
  totals.tested += rows;
  totals.kept += batch.size();
  if (tested != nullptr && scope.wants_samples && batch.size() == 0) {
    totals.add_samples(std::span(*tested).first(rows));
  }
}

}  // namespace tallyho::select
