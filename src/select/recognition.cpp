#include "select/recognition.hpp"

#include "formats/recognize.hpp"
#include "select/head_kinds.hpp"
#include "text/matcher.hpp"

namespace tallyho::select {

namespace {

class WordCutter final : public input::Cutter {
 public:
  explicit WordCutter(const text::Splitter& splitter) : splitter_(splitter) {}

  size_t cut(std::string_view fresh) override {
    const size_t size = splitter_.last_cut(fresh);
    if (size != std::string_view::npos) within_line_ = fresh[size - 1] != '\n';
    return size;
  }

  input::Context context() const override { return within_line_ ? mark_ : nullptr; }

 private:
  const text::Splitter& splitter_;
  input::Context mark_ = std::make_shared<const std::string>();
  bool within_line_ = false;
};

// Whether it is a full date and time, spelt out as logs do and not as a bare number.
bool is_timestamp(std::string_view text) {
  const std::optional<SpeltTime> time = parse_spelt_time(text);
  return time && time->date_size != 0 && !time->date.in_doubt();
}

// The first few values of the query's time field. None if it starts with a timestamp, which spares every log
// the work.
std::vector<std::string> first_times(const Projection& projection, const formats::Layout& layout,
                                     const formats::Head& head, Budget& budget) {
  constexpr size_t kWanted = 1024;
  constexpr size_t kLongestTime = 64;
  std::string_view text = head.lines().value_or(kMissing);
  text.remove_prefix(std::min(layout.header_size, text.size()));
  const std::unique_ptr<input::Cutter> cutter = layout.cutter();
  const std::unique_ptr<formats::Parser> parser = layout.parser();
  parser->start_chunk(cutter->context());
  // A quoted cell may go on behind the head's last line.
  const size_t whole_records = cutter->cut(text);
  if (!cutter->unfinished().empty()) {
    text = text.substr(0, whole_records == std::string_view::npos ? 0 : whole_records);
  }

  const TextColumns columns(budget, projection.request.columns());
  RecordBatch batch{.columns = columns.all()};
  Arena scratch(budget);
  text::Matcher matcher(budget, projection.most_captures());
  const auto time_in = [&](std::string_view record) {
    if (const std::optional<size_t> capture = projection.capture_in(*projection.time)) {
      return matcher.find(*projection.regex, record) ? matcher.capture(*capture) : kMissing;
    }
    if (projection.time->kind != ColumnRef::Kind::field) return kMissing;
    batch.size = 1;
    batch.records[0] = record;
    scratch.clear();
    parser->parse(batch, scratch);
    return batch.verdicts[0] == Verdict::parsed ? columns[projection.time->index][0] : kMissing;
  };

  std::vector<std::string> times;
  while (!text.empty() && times.size() < kWanted) {
    parser->split(text, batch);
    for (size_t row = 0, rows = batch.size; row < rows && times.size() < kWanted; ++row) {
      const std::string_view time = time_in(batch.records[row]);
      if (times.empty() && is_timestamp(time)) return {};
      if (!time.empty()) times.emplace_back(time.substr(0, kLongestTime));
    }
  }
  return times;
}

}  // namespace

std::unique_ptr<formats::Layout> recognize(const Projection& projection, std::string_view name,
                                           const formats::Head& head, Budget& budget) {
  const bool reads_values = projection.time || needs_kinds(projection);
  if (reads_values && !head.lines() && head.end == input::HeadEnd::more) return nullptr;
  std::unique_ptr<formats::Layout> layout = formats::recognize(projection.request, name, head.text, head.end);
  if (layout && projection.time) {
    TimeStyle& times = layout->style.times;
    times.format = projection.time_style.format;
    times.reference = projection.time_style.reference.or_else([&] { return head.changed; });
    times.learn(first_times(projection, *layout, head, budget));
  }
  if (layout) learn_kinds(projection, name, head, *layout, budget);
  return layout;
}

std::unique_ptr<input::Cutter> make_cutter(const Projection& projection, const formats::Layout& layout) {
  return projection.ignores_lines() ? std::make_unique<WordCutter>(*projection.splitter) : layout.cutter();
}

}  // namespace tallyho::select
