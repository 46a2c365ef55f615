#include "arrow/layout.hpp"

#include <algorithm>
#include <numeric>

#include "arrow/slice.hpp"
#include "arrow/texts.hpp"
#include "select/kinds.hpp"

namespace tallyho::arrow {
namespace {

constexpr formats::FormatType kArrowFormat{.name = "Arrow"};

class TableParser final : public formats::Parser {
 public:
  TableParser(Binding binding, const Type& table)
      : binding_(std::move(binding)), table_(table), levels_(binding_.lists.size() + 1) {}

  void start_chunk(const input::Context& context) override {
    slice_ = Slice::from(context);
    levels_[0].array = {&table_, slice_.batch};
    levels_[0].left = slice_.rows;
    depth_ = 0;
  }

  size_t split(std::string_view& text, RecordBatch& batch) override {
    size_ = batch.size = binding_.lists.empty() ? take_rows() : take_elements();
    const Level& rows = levels_[0];
    if (binding_.lists.empty() && !binding_.reads_lines) {
      const char* line = text.begin();
      for (std::string_view& record : std::span(batch.records).first(size_)) {
        record = {line, line};
        ++line;
      }
    } else {
      for (size_t i = 0; i < size_; ++i) {
        batch.records[i] = {slice_.line_of(rows.taken[i]), slice_.line_of(rows.taken[i] + 1) - 1};
      }
    }
    const std::string_view passed(text.begin(), slice_.line_of(rows.left.begin - (depth_ == 0 ? 0 : 1)));
    text.remove_prefix(passed.size());
    return binding_.reads_lines ? count_line_breaks(passed) : passed.size();
  }

  void parse(RecordBatch& batch, Arena& scratch) override {
    if (batch.size != size_) forget_dropped(batch);
    if (size_ == 0) return;  // An inner level may have no array yet.
    batch.verdicts.fill(Verdict::parsed);
    for (const auto& [column, level, path] : binding_.fields) {
      std::array<int64_t, kBatchSize> storage = levels_[level].taken;
      const Positions positions(storage.data(), size_);
      read_texts(follow(levels_[level].array, path, positions), positions, batch.columns[column].data(),
                 scratch);
    }
  }

 private:
  // The rows, or the elements of the list that is being walked within one of the level before.
  struct Level {
    Array array;
    Range left;
    std::array<int64_t, kBatchSize> taken{};  // For each record of the batch.
  };

  size_t take_rows() {
    Level& rows = levels_[0];
    const int64_t count = std::min<int64_t>(rows.left.end - rows.left.begin, kBatchSize);
    std::iota(rows.taken.begin(), rows.taken.end(), rows.left.begin);
    rows.left.begin += count;
    return static_cast<size_t>(count);
  }

  size_t take_elements() {
    size_t count = 0;
    while (count < kBatchSize) {
      Level& level = levels_[depth_];
      if (level.left.begin == level.left.end) {
        if (depth_ == 0) break;
        --depth_;
        continue;
      }
      int64_t position = level.left.begin++;
      if (depth_ == binding_.lists.size()) {
        for (Level& each : levels_) each.taken[count] = each.left.begin - 1;
        ++count;
        continue;
      }
      const Array list = follow(level.array, binding_.lists[depth_], {&position, 1}).resolve({&position, 1});
      Level& inner = levels_[++depth_];
      inner.array = list.child(0);
      inner.left = list.elements(position);
    }
    return count;
  }

  // Line filters have dropped some records, and so all those of their rows.
  void forget_dropped(const RecordBatch& batch) {
    size_t from = 0;
    for (size_t to = 0; to < batch.size; ++to, ++from) {
      while (slice_.line_of(levels_[0].taken[from]) != batch.records[to].data()) ++from;
      for (Level& level : levels_) level.taken[to] = level.taken[from];
    }
    size_ = batch.size;
  }

  Binding binding_;
  const Type& table_;
  Slice slice_;
  std::vector<Level> levels_;
  size_t depth_ = 0;
  size_t size_ = 0;  // Of the batch.
};

// What the options tell of a column's times, and then its first values.
TimeStyle learn_times(const select::Projection& projection, ColumnRef column, const Binding& binding,
                      Stream& stream, Budget& budget) {
  constexpr int64_t kRows = 1024;
  constexpr size_t kLongestTime = 64;
  TimeStyle style = projection.time_style;
  if (column.kind != ColumnRef::Kind::field || binding.fields[column.index].level != 0) return style;
  const Stream::Batch& batch = stream.peek();
  std::vector<std::string> times;
  Arena scratch(budget);
  for (int64_t row = 0; batch && row < std::min(batch->length, kRows); ++row) {
    int64_t position = row;
    std::string_view time;
    scratch.clear();
    const Array array =
        follow({&stream.table(), batch.get()}, binding.fields[column.index].path, {&position, 1});
    read_texts(array, {&position, 1}, &time, scratch);
    if (!time.empty()) times.emplace_back(time.substr(0, kLongestTime));
  }
  style.learn(times);
  return style;
}

}  // namespace

std::unique_ptr<formats::Layout> make_layout(const select::Projection& projection, const Binding& binding,
                                             Stream& stream, Budget& budget) {
  auto layout = std::make_unique<formats::PrototypeLayout<TableParser>>(kArrowFormat,
                                                                        TableParser(binding, stream.table()));
  ValueStyle& style = layout->style;
  if (projection.time) style.times = learn_times(projection, *projection.time, binding, stream, budget);
  style.numbers.resize(select::number_fields(projection).size());
  for (size_t field = 0; field < projection.numbers.size(); ++field) {
    if (!select::may_hold_times(projection, field)) continue;
    style.numbers[field].times = learn_times(projection, projection.numbers[field], binding, stream, budget);
  }
  return layout;
}

}  // namespace tallyho::arrow
