#include <algorithm>

#include "select/kinds.hpp"
#include "select/number_reader.hpp"
#include "select/step.hpp"

namespace tallyho::select {
namespace {

void read_numbers(size_t field, const Column& texts, const ColumnBatch& batch, BatchScope& scope,
                  TimeReading* times, Columns<Decimal>::Column& numbers) {
  NumberReader(field, texts, batch, scope, nullptr, times).run([&](const auto& read_row) {
    for (size_t row = 0, size = batch.size(); row < size; ++row) numbers[row] = read_row(row);
  });
}

// Fills the value columns. It drops no row, and no step that does may follow it.
class ValueStep final : public Step {
 public:
  explicit ValueStep(const StepTools& tools) : projection_(tools.projection), values_(tools.values) {
    for (size_t i = 0; i < projection_.numbers.size(); ++i) {
      times_.push_back(may_hold_times(projection_, i) ? std::make_unique<TimeReading>(tools.budget)
                                                      : nullptr);
    }
  }

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    for (size_t i = 0; i < projection_.numbers.size(); ++i) {
      read_numbers(i, batch[projection_.numbers[i]], batch, scope, times_[i].get(), values_.numbers[i]);
    }
    for (size_t i = 0; i < projection_.texts.size(); ++i) {
      std::ranges::transform(std::span(batch[projection_.texts[i]]).first(batch.size()),
                             values_.texts[i].begin(),
                             [](std::string_view text) { return text == "-" ? kMissing : text; });
    }
  }

 private:
  const Projection& projection_;
  ValueColumns& values_;
  std::vector<std::unique_ptr<TimeReading>> times_;  // For each field of numbers that may hold times.
};

}  // namespace

std::unique_ptr<Step> make_value_step(const StepTools& tools) {
  const bool has_values = !tools.projection.numbers.empty() || !tools.projection.texts.empty();
  return has_values ? std::make_unique<ValueStep>(tools) : nullptr;
}

}  // namespace tallyho::select
