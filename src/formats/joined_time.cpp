#include "formats/joined_time.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tallyho::formats {
namespace {

class JoiningParser final : public Parser {
 public:
  JoiningParser(std::unique_ptr<Parser> parser, size_t date, size_t clock)
      : parser_(std::move(parser)), date_(date), clock_(clock) {}

  void start_chunk(const input::Context& context) override { parser_->start_chunk(context); }
  size_t split(std::string_view& text, RecordBatch& batch) override { return parser_->split(text, batch); }

  void parse(RecordBatch& batch, Arena& scratch) override {
    columns_.resize(batch.columns.size() + 1, missing_column());
    const std::span<Column> wanted = std::exchange(batch.columns, columns_);
    parser_->parse(batch, scratch);
    batch.columns = wanted;
    for (size_t i = 0; i < wanted.size(); ++i) {
      std::copy_n(columns_[i < clock_ ? i : i + 1].begin(), batch.size, wanted[i].begin());
    }
    for (size_t row = 0; row < batch.size; ++row) {
      if (batch.verdicts[row] != Verdict::parsed) continue;
      wanted[date_][row] = joined(columns_[date_][row], columns_[clock_][row], scratch);
    }
  }

 private:
  static Column missing_column() {
    Column column;
    column.fill(kMissing);
    return column;
  }

  static std::string_view joined(std::string_view date, std::string_view clock, Arena& scratch) {
    if (date.empty() || clock.empty()) return date;
    char* const space = std::ranges::copy(date, scratch.reserve(date.size() + 1 + clock.size())).out;
    *space = ' ';
    return scratch.commit(std::ranges::copy(clock, space + 1).out);
  }

  std::unique_ptr<Parser> parser_;
  size_t date_;
  size_t clock_;
  std::vector<Column> columns_;
};

class JoiningLayout final : public Layout {
 public:
  JoiningLayout(std::unique_ptr<Layout> layout, size_t date, size_t clock)
      : Layout(*layout), layout_(std::move(layout)), date_(date), clock_(clock) {}

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<JoiningParser>(layout_->parser(), date_, clock_);
  }
  std::unique_ptr<input::Cutter> cutter() const override { return layout_->cutter(); }
  std::string why_bad(std::string_view record) const override { return layout_->why_bad(record); }

 private:
  std::unique_ptr<Layout> layout_;
  size_t date_;
  size_t clock_;
};

}  // namespace

std::unique_ptr<Layout> join_date_and_clock(std::unique_ptr<Layout> layout, size_t date, size_t clock) {
  return std::make_unique<JoiningLayout>(std::move(layout), date, clock);
}

}  // namespace tallyho::formats
