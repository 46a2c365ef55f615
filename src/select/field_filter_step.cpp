#include <algorithm>

#include "select/kinds.hpp"
#include "select/number_reader.hpp"
#include "select/step.hpp"

namespace tallyho::select {
namespace {

void compare(const Condition& condition, size_t field, const Column& texts, ColumnBatch& batch,
             BatchScope& scope, FilterTotals& totals) {
  NumberReader reader(field, texts, batch, scope, &condition);
  const Decimal limit = reader.limit();
  const uint64_t passed_over = scope.totals.passed_over;
  totals.readable += batch.size();
  reader.run([&](const auto& read_row) {
    filter(batch, scope, totals, &texts, [&](size_t row) {
      const Decimal value = read_row(row);
      if (value != kNoDecimal) return condition.holds(value, limit);
      --totals.readable;
      return false;
    });
  });
  totals.unreadable += scope.totals.passed_over - passed_over;
}

class FieldFilterStep final : public Step {
 public:
  explicit FieldFilterStep(const StepTools& tools)
      : filters_(tools.projection.field_filters),
        number_fields_(number_fields(tools.projection)),
        matcher_(tools.matcher),
        folded_(tools.budget, {tools.projection.folder ? Block::page_size() : 0}) {}

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    const Condition::Tools tools{matcher_, folded_};
    auto totals = std::span(scope.totals.filters).last(filters_.size()).begin();
    for (const Projection::FieldFilter& field_filter : filters_) {
      const Condition& condition = field_filter.condition;
      const Column& texts = batch[field_filter.column];
      if (condition.compares_numbers()) {
        const auto field = std::ranges::find(number_fields_, field_filter.column) - number_fields_.begin();
        compare(condition, static_cast<size_t>(field), texts, batch, scope, *totals++);
      } else {
        filter(batch, scope, *totals++, &texts,
               [&](size_t row) { return condition.holds(texts[row], tools); });
      }
    }
  }

 private:
  std::span<const Projection::FieldFilter> filters_;
  std::vector<ColumnRef> number_fields_;
  text::Matcher& matcher_;
  Arena folded_;
};

}  // namespace

std::unique_ptr<Step> make_field_filter_step(const StepTools& tools) {
  return !tools.projection.field_filters.empty() ? std::make_unique<FieldFilterStep>(tools) : nullptr;
}

}  // namespace tallyho::select
