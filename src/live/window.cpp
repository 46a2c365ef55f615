#include "live/window.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "input/reader.hpp"
#include "select/recognition.hpp"

namespace tallyho::live {

using std::chrono::milliseconds;

TimeWindow::TimeWindow(std::optional<std::chrono::seconds> span) {
  if (!span) return;
  if (span->count() <= 0) fail_usage("--window needs a span of at least one second");
  slice_length_ = milliseconds(std::min<std::chrono::seconds>(*span, std::chrono::years(200))) / kSlices;
}

Slice TimeWindow::current() const {
  return slice_length_ ? (std::chrono::steady_clock::now() - start_) / *slice_length_ : kLastingSlice;
}

Slice TimeWindow::oldest() const { return current() - kSlices; }

// All times before the window's start share one slice, which is older than oldest().
Slice TimeWindow::slice_of(Instant past) const {
  const milliseconds age((start_time_.seconds - past.seconds) * 1000 +
                         (int64_t{start_time_.nanoseconds} - int64_t{past.nanoseconds}) / 1'000'000);
  return -std::clamp<Slice>((age + *slice_length_ - milliseconds(1)) / *slice_length_, 0, kSlices + 1);
}

// Finds the dated ranges of one file, chunk by chunk.
class TimeWindow::BacklogDater {
 public:
  BacklogDater(const TimeWindow& window, const Query& query, const Input& input, Instant changed,
               Budget& budget)
      : window_(window),
        projection_({.every = std::chrono::seconds(1),
                     .time = query.regex ? "" : query.time,
                     .reading = query.reading}),
        name_(input::name_of(input)),
        undated_(window.slice_of(changed)),
        changed_(changed.seconds),
        budget_(budget),
        scratch_(budget) {}

  std::optional<input::Framing> recognize(std::string_view head, input::HeadEnd end) {
    try {
      // No record arrived after the file's last change.
      if (undated_ >= -kSlices && !projection_.request.fields.empty()) {
        layout_ = select::recognize(projection_, name_, {head, end, changed_}, budget_);
        if (!layout_) return std::nullopt;
      }
    } catch (const Error&) {
      // Its records have no times.
    }
    if (!layout_) return input::Framing{std::make_unique<input::Cutter>()};
    parser_ = layout_->parser();
    times_ = TimeReader(layout_->style.times);
    offset_ = layout_->header_size;
    return input::Framing{layout_->cutter(), layout_->header_size};
  }

  void add(const input::Chunk& chunk) {
    if (parser_) {
      parser_->start_chunk(chunk.context);
      for (std::string_view text = chunk.text; !text.empty();) date_batch(text, chunk.text.data());
    }
    offset_ += chunk.text.size();
  }

  std::vector<DatedRange> finish() {
    ranges_.push_back({offset_, latest_.value_or(undated_)});
    return std::move(ranges_);
  }

 private:
  void date_batch(std::string_view& text, const char* chunk_start) {
    Column texts;
    RecordBatch batch;
    batch.columns = {&texts, 1};
    parser_->split(text, batch);
    scratch_.clear();
    parser_->parse(batch, scratch_);
    for (size_t row = 0; row < batch.size; ++row) {
      if (batch.verdicts[row] != Verdict::parsed) continue;
      const std::optional<Instant> time = times_.read(texts[row]);
      if (!time || *time <= latest_time_ || time->seconds > window_.start_time_.seconds + kClockSkew) {
        continue;
      }
      latest_time_ = *time;
      const Slice slice = std::min(window_.slice_of(*time), undated_);
      const Slice before = std::exchange(latest_, slice).value_or(slice);
      const auto start = static_cast<uint64_t>(batch.records[row].data() - chunk_start);
      if (before != slice) ranges_.push_back({offset_ + start, before});
    }
  }

  // A time further ahead than this is a mistake, which must not make all later records seem new.
  static constexpr int64_t kClockSkew = 60;

  const TimeWindow& window_;
  select::Projection projection_;  // Of the time alone.
  std::string name_;
  Slice undated_;
  int64_t changed_;
  Budget& budget_;
  Arena scratch_;
  std::unique_ptr<formats::Layout> layout_;
  std::unique_ptr<formats::Parser> parser_;
  TimeReader times_;
  uint64_t offset_ = 0;
  Instant latest_time_{INT64_MIN};
  std::optional<Slice> latest_;
  std::vector<DatedRange> ranges_;
};

std::vector<TimeWindow::DatedRange> TimeWindow::date_backlog(const Query& query, const Input& input,
                                                             const input::ReadPlan& plan, Budget& budget,
                                                             Monitor& monitor) const {
  if (!slice_length_ || input.baseline || input.path == "-") return {};
  const std::optional<os::FileStatus> status = os::status_of(input.path);
  if (!status || !status->is_regular()) return {};
  BacklogDater dater(*this, query, input,
                     {status->modified.first, static_cast<uint32_t>(status->modified.second)}, budget);
  const InputList inputs{input};
  input::ReadPlan alone = plan;
  alone.buffers = 1;
  input::Recognizer recognizer = std::bind_front(&BacklogDater::recognize, &dater);
  try {
    input::Sources sources(inputs, budget, monitor);
    input::Reader reader(sources, [&](const input::Origin& /*origin*/) { return recognizer; }, alone, budget);
    reader.work([&](const input::Frame& frame) { dater.add(frame.chunk); });
  } catch (const Error&) {
    // An error is ignored if the file was rotated or truncated meanwhile.
    const std::optional<os::FileStatus> now = os::status_of(input.path);
    if (now && os::is_same_file(*now, *status) && now->size >= status->size) throw;
  }
  return dater.finish();
}

}  // namespace tallyho::live
