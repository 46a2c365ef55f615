#include "select/head_times.hpp"

#include <exception>

#include "formats/head_records.hpp"
#include "formats/joined_time.hpp"
#include "formats/json/document.hpp"
#include "formats/json/element_path.hpp"
#include "formats/recognize.hpp"
#include "formats/time_search.hpp"
#include "select/kinds.hpp"
#include "text/matcher.hpp"
#include "values/number.hpp"

namespace tallyho::select {
namespace {

// Whether later values could tell nothing more of the style.
bool settles_style(std::string_view text) {
  if (parse_decimal(text)) return false;
  const std::optional<SpeltTime> time = parse_spelt_time(text);
  return time && time->minutes_at != 0 && !time->date.in_doubt();
}

// The values of a column in the head's lines. Only the first, if that is a plain timestamp as in most logs.
std::vector<std::string> first_times(const Projection& projection, ColumnRef column,
                                     const formats::Layout& layout, const formats::Head& head,
                                     Budget& budget) {
  constexpr size_t kLongestTime = 64;
  constexpr size_t kEnoughNumbers = 16;
  const std::optional<size_t> capture = projection.capture_in(column);
  text::Matcher matcher(budget, projection.most_captures());
  const auto value_in = [&](const RecordBatch& batch, size_t row) {
    if (column.kind == ColumnRef::Kind::field) return batch.columns[column.index][row];
    if (column.kind == ColumnRef::Kind::record) return batch.records[row];
    return capture && matcher.find(*projection.regex, batch.records[row]) ? matcher.capture(*capture)
                                                                          : kMissing;
  };
  std::vector<std::string> values;
  size_t numbers = 0;
  formats::visit_records(layout, {layout.sample_of(head).value_or(kMissing), head.end}, projection.request,
                         budget, [&](const RecordBatch& batch, size_t row) {
                           const std::string_view value = value_in(batch, row).substr(0, kLongestTime);
                           if (value.empty() || value == "-") return true;
                           values.emplace_back(value);
                           numbers += parse_decimal(value) ? 1 : 0;
                           return numbers < kEnoughNumbers && (values.size() > 1 || !settles_style(value));
                         });
  return values;
}

// What the options and the file tell, before any value does.
TimeStyle given_style(const Projection& projection, const formats::Head& head) {
  TimeStyle style = projection.time_style;
  if (!style.reference) style.reference = head.changed;
  return style;
}

TimeStyle learnt_style(const Projection& projection, const formats::Head& head, const formats::Layout& layout,
                       std::span<const std::string> values) {
  TimeStyle style = given_style(projection, head);
  style.utc = layout.style.times.utc;
  style.learn(values);
  return style;
}

// Where the time is, if the query's own field has these first values and they are no times.
std::optional<formats::TimeFields> time_elsewhere(const Projection& projection, std::string_view name,
                                                  const formats::Head& head,
                                                  std::span<const std::string> values, Budget& budget) {
  if (projection.time->kind != ColumnRef::Kind::field) return std::nullopt;
  const formats::FieldRef& field = projection.request.fields[projection.time->index];
  const TimeStyle style = given_style(projection, head);
  const auto search = [&] {
    return formats::TimeSearch(projection.request.reading, name, head, style, budget);
  };
  if (field.number != 0) return std::nullopt;
  if (!values.empty() && is_clock(values[0])) return search().with_clock(field);
  const bool is_odd_number = !values.empty() && parse_decimal(values[0]) &&
                             !formats::is_recent_unix_time(values[0]) && !spelt_time(values[0], style);
  if (field.is_time() && is_odd_number) return search().by_usual_name();
  if (!field.is_time() || (!values.empty() && !values[0].starts_with('{'))) return std::nullopt;
  const formats::TimeSearch fields = search();
  return fields.by_known_name().or_else([&] { return fields.by_values(); });
}

// Where the time is, if the query goes through an array of JSON and only its elements have one. The first
// record need not end within the head.
std::optional<formats::TimeFields> time_in_elements(const Projection& projection, std::string_view name,
                                                    const formats::Head& head, Budget& budget) {
  const std::vector<formats::FieldRef>& fields = projection.request.fields;
  const std::string_view path = formats::deepest_path(fields);
  if (path.empty() || std::ranges::none_of(fields, &formats::FieldRef::is_time)) return std::nullopt;
  const auto closed = formats::start_of_long_json(head.text.substr(0, formats::kHeadSize));
  const formats::Head start = closed ? formats::Head{closed->text()} : head;
  const TimeStyle style = given_style(projection, head);
  return formats::TimeSearch(projection.request.reading, name, start, style, budget).along(path);
}

std::unique_ptr<formats::Layout> recognize_with(const formats::TimeFields& time, const Projection& projection,
                                                std::string_view name, const formats::Head& head) {
  formats::Request request = projection.request;
  const size_t column = projection.time->index;
  request.fields[column] = time.date;
  if (time.clock) request.fields.push_back(*time.clock);
  std::unique_ptr<formats::Layout> layout = formats::recognize(request, name, head.text, head.end);
  if (layout && formats::element_depth(time.date.name) != 0) layout->element_time = time.date.name;
  if (!layout || !time.clock) return layout;
  return formats::join_date_and_clock(std::move(layout), column, request.fields.size() - 1);
}

std::string_view name_of(const Projection& projection, ColumnRef column) {
  if (const std::optional<size_t> capture = projection.capture_in(column)) {
    return projection.regex->capture_names()[*capture];
  }
  if (column.kind != ColumnRef::Kind::field) return {};
  return projection.request.fields[column.index].name;
}

}  // namespace

std::unique_ptr<formats::Layout> recognize_with_time(const Projection& projection, std::string_view name,
                                                     const formats::Head& head, Budget& budget) {
  std::unique_ptr<formats::Layout> layout;
  const std::optional<formats::TimeFields> in_elements = time_in_elements(projection, name, head, budget);
  // A format may fail, or wait for more of the head, only for lack of a time.
  std::exception_ptr failure;
  try {
    layout = in_elements ? recognize_with(*in_elements, projection, name, head)
                         : formats::recognize(projection.request, name, head.text, head.end);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  const auto first_values = [&] { return first_times(projection, *projection.time, *layout, head, budget); };
  std::vector<std::string> values = layout ? first_values() : std::vector<std::string>();
  const bool may_search = !in_elements && (layout ? layout->sample_of(head) : head.lines());
  if (const auto time = may_search ? time_elsewhere(projection, name, head, values, budget) : std::nullopt) {
    layout = recognize_with(*time, projection, name, head);
    if (!layout) return nullptr;
    values = first_values();
  }
  if (!layout && failure) std::rethrow_exception(failure);
  if (!layout) return nullptr;
  layout->style.times = learnt_style(projection, head, *layout, values);
  return layout;
}

void learn_measured_times(const Projection& projection, const formats::Head& head, formats::Layout& layout,
                          Budget& budget) {
  for (size_t field = 0; field < projection.numbers.size(); ++field) {
    if (!may_hold_times(projection, field)) continue;
    const ColumnRef column = projection.numbers[field];
    NumberStyle& style = layout.style.numbers[field];
    style.times =
        learnt_style(projection, head, layout, first_times(projection, column, layout, head, budget));
    style.has_time_name = column == projection.time || formats::is_time_name(name_of(projection, column));
  }
}

}  // namespace tallyho::select
