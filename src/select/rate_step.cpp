#include <algorithm>

#include "select/kinds.hpp"
#include "select/number_reader.hpp"
#include "select/step.hpp"

namespace tallyho::select {
namespace {

constexpr std::array<char, 2 + kPadding> kOutcomes{'0', '1'};

// Derives a column for each rate, with 1 where the record passes its test and else 0. The rate is its mean.
class RateStep final : public Step {
 public:
  explicit RateStep(const StepTools& tools)
      : projection_(tools.projection),
        number_fields_(number_fields(tools.projection)),
        matcher_(tools.matcher),
        folded_(tools.budget, {tools.projection.folder ? Block::page_size() : 0}),
        has_passed_(tools.projection.rates.size()) {}

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    scope.totals.rates.resize(projection_.rates.size());
    for (size_t index = 0; index < projection_.rates.size(); ++index) {
      const Projection::Rate& rate = projection_.rates[index];
      const Column& texts = batch[rate.test.column];
      const size_t passed =
          rate.test.condition.compares_numbers() ? compare(rate, batch, scope) : match(rate, batch, scope);

      FilterTotals& totals = scope.totals.rates[index];
      totals.tested += batch.size();
      totals.kept += passed;
      if (passed != 0) has_passed_[index] = true;
      if (!has_passed_[index]) totals.add_samples(std::span(texts).first(batch.size()));
    }
  }

 private:
  // Returns how many rows pass.
  static size_t mark(const Projection::Rate& rate, ColumnBatch& batch, const auto& passes) {
    Column& outcomes = batch[rate.outcomes];
    size_t passed = 0;
    for (size_t row = 0, rows = batch.size(); row < rows; ++row) {
      const size_t outcome = passes(row) ? 1 : 0;
      outcomes[row] = {&kOutcomes[outcome], 1};
      passed += outcome;
    }
    return passed;
  }

  size_t match(const Projection::Rate& rate, ColumnBatch& batch, BatchScope& scope) {
    const Column& texts = batch[rate.test.column];
    const Condition::Tools tools{matcher_, folded_};
    return mark(rate, batch, [&](size_t row) {
      try {
        return rate.test.condition.holds(texts[row], tools);
      } catch (const Error& error) {
        scope.problems.stop(batch.parsed.records[row], error.what());
        return false;
      }
    });
  }

  size_t compare(const Projection::Rate& rate, ColumnBatch& batch, BatchScope& scope) const {
    const auto& [condition, column] = rate.test;
    const auto field =
        static_cast<size_t>(std::ranges::find(number_fields_, column) - number_fields_.begin());
    const uint64_t passed_over = scope.totals.passed_over;
    NumberReader reader(field, batch[column], batch, scope, &condition);
    size_t passed = 0;
    reader.run([&](const auto& read_row) {
      passed = mark(rate, batch, [&, limit = reader.limit()](size_t row) {
        const Decimal value = read_row(row);
        return value != kNoDecimal && rate.test.condition.holds(value, limit);
      });
    });
    if (is_read_elsewhere(rate)) scope.totals.passed_over = passed_over;
    return passed;
  }

  // By a measure or an earlier rate, which counts the values that are passed over.
  bool is_read_elsewhere(const Projection::Rate& rate) const {
    const auto reads_it = [&](const Projection::Rate& other) {
      return other.test.column == rate.test.column && other.test.condition.compares_numbers();
    };
    return std::ranges::contains(projection_.numbers, rate.test.column) ||
           std::any_of(projection_.rates.data(), &rate, reads_it);
  }

  const Projection& projection_;
  std::vector<ColumnRef> number_fields_;
  text::Matcher& matcher_;
  Arena folded_;
  std::vector<bool> has_passed_;  // For each rate. Until then, samples may explain why no record does.
};

}  // namespace

std::unique_ptr<Step> make_rate_step(const StepTools& tools) {
  return !tools.projection.rates.empty() ? std::make_unique<RateStep>(tools) : nullptr;
}

}  // namespace tallyho::select
