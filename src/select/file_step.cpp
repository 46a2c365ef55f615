#include <algorithm>

#include "select/step.hpp"

namespace tallyho::select {
namespace {

// Derives the column of @file.
class FileStep final : public Step {
 public:
  explicit FileStep(const StepTools& tools)
      : column_(*tools.projection.file), storage_(tools.budget, {Block::page_size()}) {}

  void apply(ColumnBatch& batch, BatchScope& scope) override {
    storage_.clear();
    std::fill_n(batch[column_].begin(), batch.size(), storage_.copy(scope.name));
  }

 private:
  ColumnRef column_;
  Arena storage_;  // A field must be padded.
};

}  // namespace

std::unique_ptr<Step> make_file_step(const StepTools& tools) {
  return tools.projection.file ? std::make_unique<FileStep>(tools) : nullptr;
}

}  // namespace tallyho::select
