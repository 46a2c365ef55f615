#include "formats/joined_time.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "formats/decorator.hpp"

namespace tallyho::formats {
namespace {

class JoiningParser final : public DecoratedParser {
 public:
  JoiningParser(std::unique_ptr<Parser> base, size_t date, size_t clock)
      : DecoratedParser(std::move(base)), date_(date), clock_(clock) {}

  void parse(RecordBatch& batch, Arena& scratch) override {
    columns_.resize(batch.columns.size() + 1, missing_column());
    const std::span<Column> wanted = std::exchange(batch.columns, columns_);
    DecoratedParser::parse(batch, scratch);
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

  size_t date_;
  size_t clock_;
  std::vector<Column> columns_;
};

class JoiningLayout final : public DecoratedLayout {
 public:
  JoiningLayout(std::unique_ptr<Layout> base, size_t date, size_t clock)
      : DecoratedLayout(std::move(base)), date_(date), clock_(clock) {}

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<JoiningParser>(DecoratedLayout::parser(), date_, clock_);
  }

 private:
  size_t date_;
  size_t clock_;
};

}  // namespace

std::unique_ptr<Layout> join_date_and_clock(std::unique_ptr<Layout> layout, size_t date, size_t clock) {
  return std::make_unique<JoiningLayout>(std::move(layout), date, clock);
}

}  // namespace tallyho::formats
