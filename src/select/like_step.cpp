#include "select/step.hpp"

namespace tallyho::select {
namespace {

// Keeps the records whose message fits --like, and derives the columns of its wildcards.
class LikeStep final : public Step {
 public:
  explicit LikeStep(const StepTools& tools)
      : projection_(tools.projection),
        like_(*projection_.like),
        folded_(tools.budget, {.records = projection_.folder ? 2.0 * text::CaseFolder::kGrowth : 0.0}),
        captures_(like_.pattern.wildcards()) {}

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    const Column& messages = batch[*projection_.message];
    folded_.clear();
    filter(batch, scope, scope.totals.filters[projection_.line_filter_count()], &messages, [&](size_t row) {
      const bool tries_key = like_.key && messages[row] == batch.parsed.records[row];
      if (!fits(messages[row]) && !(tries_key && fits(batch[*like_.key][row]))) return false;
      for (const auto& [number, column] : like_.wildcards) batch[column][row] = captures_[number - 1];
      return true;
    });
  }

 private:
  bool fits(std::string_view text) {
    return like_.pattern.fits(projection_.folder ? projection_.folder->fold(text, folded_) : text, captures_);
  }

  const Projection& projection_;
  const Projection::LikeFilter& like_;
  Arena folded_;
  std::vector<std::string_view> captures_;
};

}  // namespace

std::unique_ptr<Step> make_like_step(const StepTools& tools) {
  return tools.projection.like ? std::make_unique<LikeStep>(tools) : nullptr;
}

}  // namespace tallyho::select
