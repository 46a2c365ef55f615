#include "arrow/reader.hpp"

#include <algorithm>
#include <chrono>

#include "arrow/texts.hpp"

namespace tallyho::arrow {
namespace {

// A row may be a number or a book, so a thread sizes its slices by how long they take.
constexpr std::chrono::microseconds kShortSlice{500};
constexpr int64_t kFirstRows = 16;
constexpr int64_t kMostRows = 16 * kKiB;

constexpr auto kEmptyLines = [] {
  std::array<char, kMostRows + kPadding> lines{};
  lines.fill('\n');
  return lines;
}();

}  // namespace

// Writes each row as its columns with tabs between them.
class Reader::LineWriter {
 public:
  LineWriter(const Type& table, size_t chunk_size, Budget& budget)
      : table_(table), chunk_size_(chunk_size), text_(budget, 0), scratch_(budget) {}

  // It may take fewer rows.
  void write(Slice& slice) {
    size_ = 0;
    size_t count = 0;
    const int64_t end = std::exchange(slice.rows.end, slice.rows.begin);
    while (slice.rows.end < end && count < kBatchSize && size_ < chunk_size_) {
      write_row({&table_, slice.batch}, slice.rows.end++);
      starts_[++count] = static_cast<int64_t>(size_);
    }
    slice.text = text_.data();
    slice.line_starts = starts_.data();
  }

 private:
  void write_row(Array table, int64_t row) {
    scratch_.clear();
    table = table.resolve({&row, 1});
    for (size_t column = 0; column < table_.children.size(); ++column) {
      int64_t position = row;
      std::string_view text;
      read_texts(table.child(column), {&position, 1}, &text, scratch_);
      if (column != 0) append("\t");
      append(text);
    }
    append("\n");
  }

  void append(std::string_view text) {
    const size_t needed = size_ + text.size() + kPadding;
    if (needed > text_.size()) text_.resize(std::max(needed, chunk_size_));
    size_ += text.copy(text_.data() + size_, text.size());
  }

  const Type& table_;
  size_t chunk_size_;
  Block text_;
  size_t size_ = 0;
  std::array<int64_t, kBatchSize + 1> starts_{};
  Arena scratch_;
};

void Reader::work(const std::function<void(const input::Frame&)>& consume) {
  LineWriter lines(stream_.table(), plan_.chunk_size, budget_);
  const int64_t most_rows = std::min(static_cast<int64_t>(plan_.chunk_size), kMostRows);
  int64_t rows = std::min(kFirstRows, most_rows);
  while (const std::optional<Task> task = take(rows, lines)) {
    const Slice& slice = task->slice;
    const std::string_view text(slice.text, slice.line_of(slice.rows.end));
    const auto start = std::chrono::steady_clock::now();
    consume({.chunk = {text, plan_.input, task->sequence, slice.to_context()}, .last = !task->batch});
    const auto took = std::chrono::steady_clock::now() - start;
    if (took < kShortSlice && slice.rows.end - slice.rows.begin == rows) rows = std::min(2 * rows, most_rows);
    if (took > 4 * kShortSlice) rows = (rows + 1) / 2;
    monitor_.advance(text.size());
  }
}

std::optional<Reader::Task> Reader::take(int64_t rows, LineWriter& lines) {
  std::unique_lock lock(mutex_);
  while (std::this_thread::get_id() == fetcher_ && wants_batch(rows)) fetch(lock);
  while (batches_.empty() && !has_ended_) {
    fetched_.wait_for(lock, Monitor::kLongestWait);
    monitor_.advance(0);
  }
  if (is_closed_) return std::nullopt;
  Task task{.slice = {.text = kEmptyLines.data()}, .sequence = sequence_++};
  is_closed_ = batches_.empty();
  if (is_closed_) return task;

  task.batch = batches_.front();
  Slice& slice = task.slice;
  slice.batch = task.batch.get();
  slice.rows = {next_row_, std::min(next_row_ + rows, task.batch->length)};
  if (plan_.writes_lines) lines.write(slice);
  rows_left_ -= slice.rows.end - std::exchange(next_row_, slice.rows.end);
  if (next_row_ == task.batch->length) {
    batches_.pop_front();
    next_row_ = 0;
  }
  return task;
}

// The others should have work until this thread is back from a slice of so many rows.
bool Reader::wants_batch(int64_t rows) const {
  const size_t slices = 2 * plan_.threads - 1;
  return !has_ended_ && batches_.size() < slices && rows_left_ < rows * static_cast<int64_t>(slices);
}

void Reader::fetch(std::unique_lock<std::mutex>& lock) {
  lock.unlock();
  monitor_.advance(0);
  Stream::Batch batch = stream_.next();
  lock.lock();
  has_ended_ = !batch;
  if (batch) rows_left_ += batches_.emplace_back(std::move(batch))->length;
  fetched_.notify_all();
}

}  // namespace tallyho::arrow
