#include "formats/spanning_time.hpp"

#include "formats/decorator.hpp"
#include "formats/log_lines.hpp"
#include "formats/time_shapes.hpp"
#include "text/colours.hpp"

namespace tallyho::formats {
namespace {

constexpr size_t kLongestSpan = 64;

// The record from the field on, without a bracket that opens it.
std::string_view from_field_on(std::string_view field, std::string_view record) {
  return {field.data() + (field.starts_with('[') || field.starts_with('(') ? 1 : 0), end_of(record)};
}

struct SpanningTime {
  size_t column;
  std::string delimiter;
  TimeShapes shapes;

  // The field itself where no longer time starts at it: it may be a date alone, or a Unix time.
  std::string_view read(std::string_view field, std::string_view record, Arena& scratch) const {
    const std::string_view rest = from_field_on(field, record);
    if (const size_t size = shapes.size_of(rest)) return rest.substr(0, size);
    if (field.contains(':') && !field.contains(text::kEscape)) return field;
    // Tabs, delimiters or colours may stand between its parts.
    const std::string_view start = rest.substr(0, kLongestSpan);
    char* const copy = scratch.reserve(start.size());
    char* const end = text::strip_colours(copy, start);
    std::ranges::replace(copy, end, delimiter.size() == 1 ? delimiter[0] : '\t', ' ');
    const size_t size = shapes.size_of({copy, end});
    return size != 0 ? scratch.commit(copy + size) : field;
  }
};

class SpanningTimeParser final : public DecoratedParser {
 public:
  SpanningTimeParser(std::unique_ptr<Parser> base, const SpanningTime& time)
      : DecoratedParser(std::move(base)), time_(time) {}

  void parse(RecordBatch& batch, Arena& scratch) override {
    DecoratedParser::parse(batch, scratch);
    Column& fields = batch.columns[time_.column];
    for (size_t row = 0; row < batch.size; ++row) {
      if (batch.verdicts[row] != Verdict::parsed || fields[row].empty() || is_unix_time(fields[row])) {
        continue;
      }
      fields[row] = time_.read(fields[row], batch.records[row], scratch);
    }
  }

 private:
  // Or at least, it has too many digits in a row to be a date.
  static bool is_unix_time(std::string_view field) {
    return field.size() >= 9 && non_digits(load<uint64_t>(field.data()) ^ load<uint64_t>("00000000")) == 0 &&
           is_digit(field[8]);
  }

  const SpanningTime& time_;
};

class SpanningTimeLayout final : public DecoratedLayout {
 public:
  SpanningTimeLayout(std::unique_ptr<Layout> base, SpanningTime time)
      : DecoratedLayout(std::move(base)), time_(std::move(time)) {}

  std::unique_ptr<Parser> parser() const override {
    return std::make_unique<SpanningTimeParser>(DecoratedLayout::parser(), time_);
  }

 private:
  SpanningTime time_;
};

}  // namespace

std::unique_ptr<Layout> with_spanning_time(std::unique_ptr<Layout> layout, const Request& request,
                                           const Head& head) {
  const auto field = std::ranges::find(request.fields, true, &FieldRef::reads_on);
  if (field == request.fields.end() || !layout->numbers_are_words) return layout;
  SpanningTime time{static_cast<size_t>(field - request.fields.begin()), request.reading.delimiter,
                    TimeShapes(request.reading.time_format)};

  // A time may start at any word of the first lines, and all that counts here is its spelling.
  size_t lines = 0;
  visit_log_lines(head.lines().value_or(kMissing), [&](std::string_view line) {
    for (size_t word = 0, start = 0; word < field->number && start < line.size(); ++word) {
      time.shapes.learn(from_field_on(line.substr(start), line));
      start = line.find_first_not_of(' ', line.find(' ', start));
    }
    return ++lines < 16;
  });
  return std::make_unique<SpanningTimeLayout>(std::move(layout), std::move(time));
}

}  // namespace tallyho::formats
