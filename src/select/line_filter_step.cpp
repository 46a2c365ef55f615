#include "select/step.hpp"
#include "text/literal.hpp"

namespace tallyho::select {
namespace {

// Reads only the records themselves, and derives the captures of the regex.
class LineFilterStep final : public Step {
 public:
  explicit LineFilterStep(const StepTools& tools) : projection_(tools.projection), matcher_(tools.matcher) {}

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    auto totals = scope.totals.filters.begin();
    for (const Projection::LineFilter& line_filter : projection_.line_filters) {
      grep(line_filter, batch, scope, *totals++);
    }
    if (projection_.regex) capture(batch, scope, *totals);
  }

 private:
  void grep(const Projection::LineFilter& line_filter, ColumnBatch& batch, BatchScope& scope,
            FilterTotals& totals) {
    const std::span<const std::string_view> lines(batch.parsed.records.data(), batch.size());
    if (lines.empty()) return;
    const text::Pattern& pattern = line_filter.pattern;
    const bool keeps_matches = line_filter.keeps_matches;
    if (pattern.is_literal()) {
      text::LiteralSweep sweep({lines.front().data(), lines.back().data() + lines.back().size()},
                               pattern.literal());
      filter(batch, scope, totals, nullptr,
             [&](size_t row) { return sweep.occurs_in(lines[row]) == keeps_matches; });
    } else {
      filter(batch, scope, totals, nullptr,
             [&](size_t row) { return find(pattern, lines[row], scope) == keeps_matches; });
    }
  }

  void capture(ColumnBatch& batch, BatchScope& scope, FilterTotals& totals) {
    filter(batch, scope, totals, nullptr, [&](size_t row) {
      if (!find(*projection_.regex, batch.parsed.records[row], scope)) return false;
      for (const auto& [number, column] : projection_.captures) batch[column][row] = matcher_.capture(number);
      return true;
    });
  }

  bool find(const text::Pattern& pattern, std::string_view record, const BatchScope& scope) {
    if (!scope.style.joins_lines) return matcher_.find(pattern, record);
    while (!matcher_.find(pattern, first_line(record))) {
      if (!record.contains('\n')) return false;
      record.remove_prefix(record.find('\n') + 1);
    }
    return true;
  }

  const Projection& projection_;
  text::Matcher& matcher_;
};

}  // namespace

std::unique_ptr<Step> make_line_filter_step(const StepTools& tools) {
  return tools.projection.filters_lines() ? std::make_unique<LineFilterStep>(tools) : nullptr;
}

}  // namespace tallyho::select
