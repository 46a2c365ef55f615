// A layout that is another one with a part changed.
#pragma once

#include <memory>
#include <utility>

#include "formats/layout.hpp"

namespace tallyho::formats {

class DecoratedLayout : public Layout {
 public:
  explicit DecoratedLayout(std::unique_ptr<Layout> base) : Layout(*base), base_(std::move(base)) {}

  std::unique_ptr<Parser> parser() const override { return base_->parser(); }
  std::unique_ptr<input::Cutter> cutter() const override { return base_->cutter(); }
  std::string why_bad(std::string_view record) const override { return base_->why_bad(record); }
  bool continues(std::string_view start) const override { return base_->continues(start); }

 private:
  std::unique_ptr<Layout> base_;
};

class DecoratedParser : public Parser {
 public:
  explicit DecoratedParser(std::unique_ptr<Parser> base) : base_(std::move(base)) {}

  void start_chunk(const input::Context& context) override { base_->start_chunk(context); }
  size_t split(std::string_view& text, RecordBatch& batch) override { return base_->split(text, batch); }
  void parse(RecordBatch& batch, Arena& scratch) override { base_->parse(batch, scratch); }

 protected:
  // Parses the text that `replace` gives for each row in place of its record.
  void parse_instead(RecordBatch& batch, Arena& scratch, const auto& replace) {
    const std::span records = std::span(batch.records).first(batch.size);
    const std::span kept = scratch.array<std::string_view>(records.size());
    for (size_t row = 0; row < records.size(); ++row) kept[row] = std::exchange(records[row], replace(row));
    base_->parse(batch, scratch);
    std::ranges::copy(kept, records.begin());
  }

 private:
  std::unique_ptr<Parser> base_;
};

}  // namespace tallyho::formats
