#include <algorithm>

#include "select/step.hpp"

namespace tallyho::select {
namespace {

// Derives the column of the format's message: the first candidate that a record has, else all of it.
class MessageStep final : public Step {
 public:
  explicit MessageStep(ColumnRef column) : column_(column) {}

  void apply(ColumnBatch& batch, BatchScope& /*scope*/) override {
    const std::span<const Column> candidates = batch.parsed.columns.last(formats::kMostMessageNames);
    Column& messages = batch[column_];
    for (size_t row = 0, rows = batch.size(); row < rows; ++row) {
      messages[row] = candidates[0][row];
      if (!is_missing(messages[row])) continue;
      const auto found =
          std::ranges::find_if(candidates, [&](const Column& column) { return !is_missing(column[row]); });
      messages[row] = found != candidates.end() ? (*found)[row] : batch.parsed.records[row];
    }
  }

 private:
  ColumnRef column_;
};

}  // namespace

std::unique_ptr<Step> make_message_step(const StepTools& tools) {
  const Projection& projection = tools.projection;
  return projection.request.needs_message ? std::make_unique<MessageStep>(*projection.message) : nullptr;
}

}  // namespace tallyho::select
