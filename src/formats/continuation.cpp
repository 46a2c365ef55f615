#include "formats/continuation.hpp"

#include "formats/continuation_cutters.hpp"
#include "formats/decorator.hpp"
#include "formats/log_lines.hpp"
#include "formats/numbered_fields.hpp"

namespace tallyho::formats {
namespace {

// A line that belongs to no record is reported, unless it is blank or a banner such as journalctl's.
void report_strays(RecordBatch& batch) {
  for (size_t row = 0; row < batch.size; ++row) {
    if (batch.verdicts[row] != Verdict::ignored) continue;
    const std::string_view line = first_line(batch.records[row]);
    if (!is_blank_line(line) && !line.starts_with("-- ")) batch.verdicts[row] = Verdict::bad;
  }
}

// Splits text into records of several lines, and parses the first line of each.
class MultilineParser final : public DecoratedParser {
 public:
  MultilineParser(std::unique_ptr<Parser> base, const Layout& layout)
      : DecoratedParser(std::move(base)), layout_(layout) {}

  size_t split(std::string_view& text, RecordBatch& batch) override {
    size_t lines = DecoratedParser::split(text, batch);
    size_t records = 0;
    const auto join = [&](std::string_view line) {
      batch.records[records - 1] = {batch.records[records - 1].data(), end_of(line)};
    };
    for (const std::string_view line : std::span(batch.records).first(batch.size)) {
      if (records != 0 && continues(batch.records[records - 1], line)) {
        join(line);
      } else {
        batch.records[records++] = line;
      }
    }
    for (; !text.empty() && continues(batch.records[records - 1], first_line(text)); ++lines) {
      join(first_line(text));
      text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
    }
    batch.size = records;
    return lines;
  }

  void parse(RecordBatch& batch, Arena& scratch) override {
    parse_instead(batch, scratch, [&](size_t row) { return first_line(batch.records[row]); });
    report_strays(batch);
  }

 private:
  // Where the lines of programs are mixed, that of one cannot be joined to the record of another.
  bool continues(std::string_view record, std::string_view line) const {
    return !starts_record(layout_, line) &&
           (!layout_.names_source || record.starts_with(line.substr(0, line.find(' ') + 1)));
  }

  const Layout& layout_;
};

class MultilineLayout final : public DecoratedLayout {
 public:
  explicit MultilineLayout(std::unique_ptr<Layout> base) : DecoratedLayout(std::move(base)) {
    style.joins_lines = true;
  }

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<MultilineParser>(DecoratedLayout::parser(), *this);
  }
  std::unique_ptr<input::Cutter> cutter() const override {
    return record_cutter(DecoratedLayout::cutter(), *this);
  }
};

// Gives a line that continues a record the time of that record, and its own numbered fields.
class CarryingParser final : public DecoratedParser {
 public:
  CarryingParser(std::unique_ptr<Parser> base, const Layout& layout, const NumberedFields& numbered)
      : DecoratedParser(std::move(base)), layout_(layout), numbered_(numbered) {}

  void start_chunk(const input::Context& context) override {
    context_ = context;
    chunk_ = nullptr;
  }

  size_t split(std::string_view& text, RecordBatch& batch) override {
    if (chunk_ == nullptr) known_ = {chunk_ = text.data(), carried_line(context_)};
    return DecoratedParser::split(text, batch);
  }

  void parse(RecordBatch& batch, Arena& scratch) override {
    DecoratedParser::parse(batch, scratch);
    const std::span verdicts = std::span(batch.verdicts).first(batch.size);
    if (std::ranges::all_of(verdicts, [](Verdict verdict) { return verdict == Verdict::parsed; })) return;
    parse_instead(batch, scratch, [&](size_t row) {
      const std::string_view line = batch.records[row];
      if (verdicts[row] == Verdict::parsed) return line;
      return starts_record(layout_, line) ? line : record_above(line);
    });
    numbered_.extract(batch);
    report_strays(batch);
  }

 private:
  // The first line of the record that goes on at `at`, the start of a line.
  struct Known {
    const char* at;
    std::string_view first_line;
  };

  // Looks back no further than to the last line that it was asked about, so that the time stays linear.
  std::string_view record_above(std::string_view line) {
    if (line.data() < known_.at) known_ = {chunk_, carried_line(context_)};
    const std::string_view above = last_record_start(layout_, {known_.at, line.data()});
    known_ = {line.data(), above.empty() ? known_.first_line : above};
    return known_.first_line;
  }

  const Layout& layout_;
  const NumberedFields& numbered_;
  input::Context context_;
  const char* chunk_ = nullptr;
  Known known_{};
};

class CarryingLayout final : public DecoratedLayout {
 public:
  CarryingLayout(std::unique_ptr<Layout> base, Request request)
      : DecoratedLayout(std::move(base)), numbered_(without_time(std::move(request))) {}

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<CarryingParser>(DecoratedLayout::parser(), *this, numbered_);
  }
  std::unique_ptr<input::Cutter> cutter() const override {
    return carrying_cutter(DecoratedLayout::cutter(), *this);
  }

 private:
  static Request without_time(Request request) {
    for (FieldRef& field : request.fields) field.number = field.reads_on ? 0 : field.number;
    return request;
  }

  NumberedFields numbered_;
};

}  // namespace

std::unique_ptr<Layout> with_continuations(std::unique_ptr<Layout> layout, const Request& request) {
  if (!layout->has_continuations || request.fields.empty()) return layout;
  if (!request.asks_by_name()) return std::make_unique<CarryingLayout>(std::move(layout), request);
  if (request.filters_lines) return std::make_unique<MultilineLayout>(std::move(layout));
  return layout;
}

}  // namespace tallyho::formats
