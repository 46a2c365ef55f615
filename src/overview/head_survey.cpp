#include "overview/head_survey.hpp"

#include <algorithm>

#include "formats/head_records.hpp"
#include "formats/recognize.hpp"
#include "formats/time_search.hpp"
#include "select/recognition.hpp"
#include "select/time_reading.hpp"

namespace tallyho::overviews {
namespace {

// What is learnt must not depend on how much more happens to have been read.
formats::Head fixed_part(formats::Head head, const formats::Layout& listed) {
  const size_t size = std::max(listed.sample_of(head).value_or("").size(), formats::kHeadSize) + 1;
  if (head.text.size() >= size) head.end = input::HeadEnd::more;
  head.text = head.text.substr(0, size);
  return head;
}

std::vector<formats::FieldRef> parse_fields(std::span<const Field> fields) {
  std::vector<formats::FieldRef> parsed(fields.size());
  std::ranges::transform(fields, parsed.begin(), select::parse_field);
  return parsed;
}

// A column named `time` may as well hold durations, which would be read as moments in 1970.
bool is_likely_time(std::string_view text, const TimeStyle& style) {
  return spelt_time(text, style) || formats::is_recent_unix_time(text);
}

}  // namespace

HeadSurvey::HeadSurvey(const Query& given, std::string_view name, const formats::Head& head,
                       const formats::Layout& listed, Budget& budget)
    : given_(given), name_(name), head_(fixed_part(head, listed)), listed_(listed), budget_(budget) {}

std::vector<HeadSurvey::Sample> HeadSurvey::sample(std::span<const Field> fields) const {
  constexpr size_t kLongestValue = 64;
  std::vector<Sample> samples(fields.size());
  formats::visit_values(parse_fields(fields), given_.reading, listed_, name_, head_, budget_,
                        [&](size_t field, std::string_view value) {
                          ++samples[field].records;
                          if (!stands_for_no_value(value)) {
                            samples[field].values.emplace_back(value.substr(0, kLongestValue));
                          }
                        });
  return samples;
}

char HeadSurvey::decimal_mark(std::span<const Field> fields) const {
  formats::Request request{given_.reading, parse_fields(fields)};
  request.reading.format = listed_.type->format();
  const std::unique_ptr<formats::Layout> layout = formats::recognize(request, name_, head_.text, head_.end);
  return (layout ? *layout : listed_).style.decimal_mark;
}

std::optional<TimeStyle> HeadSurvey::time_style(const Field& field, const Sample& sample) const {
  if (sample.values.empty()) return std::nullopt;
  TimeStyle style{.utc = listed_.style.times.utc, .reference = head_.changed};
  style.format = TimeFormat::compile(given_.reading.time_format);
  style.learn(sample.values);
  return formats::holds_times(unquoted(field), sample.values[0], style) ? std::optional(style) : std::nullopt;
}

HeadSurvey::Times HeadSurvey::times_in(const Field& time) const try {
  Query query{.every = std::chrono::seconds(1), .time = time, .reading = given_.reading};
  query.reading.format = listed_.type->format();
  const select::Projection projection(query);
  const std::unique_ptr<formats::Layout> layout = select::recognize(projection, name_, head_, budget_);
  Times times;
  if (!layout || projection.time->kind != ColumnRef::Kind::field) return times;
  select::TimeReading reading(budget_);
  reading.start(0, layout->style.times);
  formats::visit_records(
      *layout, head_, projection.request, budget_, [&](const RecordBatch& batch, size_t row) {
        const std::string_view text = batch.columns[projection.time->index][row];
        times.found |= given_.time.empty() ? is_likely_time(text, layout->style.times) : !text.empty();
        Problems problems(text, false);
        if (!reading.read(text) && reading.stop_if_ambiguous(text, text, problems)) {
          times.doubt = problems.fatal().value().reason;
        }
        return times.doubt.empty();
      });
  return times;
} catch (const Error&) {
  return {};  // It has no such field, or several.
}

}  // namespace tallyho::overviews
