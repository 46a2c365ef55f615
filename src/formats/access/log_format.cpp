#include "formats/access/log_format.hpp"

#include "base/fail.hpp"
#include "formats/access/log_match.hpp"
#include "formats/access/log_steps.hpp"
#include "formats/access/log_time.hpp"
#include "formats/access/names.hpp"
#include "formats/log_parser.hpp"

namespace tallyho::formats {
namespace {

// The names of the steps, then "time" where it is put together from several of them.
std::vector<std::string> variable_names(std::span<const LogStep> steps) {
  std::vector<std::string> names;
  for (const LogStep& step : steps) names.push_back(step.name);
  const bool has_whole_time = std::ranges::count(names, "time_local") != 0;
  const bool has_pieces = TimeAssembler(steps).size() > 1;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (names[i] == "time" && steps[i].written[0] == '%' && (has_whole_time || has_pieces)) {
      names[i] = steps[i].written;
    }
  }
  if (has_pieces && !has_whole_time) names.emplace_back("time");
  return names;
}

// The request with each field that is given as written, such as "%>s", replaced by its name, "status".
Request by_name(Request request, std::span<const LogStep> steps, std::span<const std::string> names) {
  for (FieldRef& field : request.fields) {
    const auto step = std::ranges::find(steps, field.name, &LogStep::written);
    if (step != steps.end()) field.name = names[static_cast<size_t>(step - steps.begin())];
  }
  return request;
}

class LogFormatParser : public LogParser {
 public:
  LogFormatParser(const FormatType& type, const Request& request, const std::vector<LogStep>& steps,
                  std::span<const std::string> names)
      : LogParser(request), steps_(steps), time_(steps) {
    for (Derivation& field : derive_fields(type, by_name(request, steps, names), names)) {
      // A single piece stays as it was logged, unless it is to be read as a time.
      const bool assembled =
          field.variable == steps.size() || (request.fields[field.column].is_time() &&
                                             steps[field.variable].value.pattern && time_.size() != 0);
      if (assembled) {
        time_.check();
        time_columns_.push_back(field.column);
      } else {
        derivations_.push_back(std::move(field));
      }
    }
    if (steps[0].matches_any_line() &&
        std::ranges::count(derivations_, size_t{0}, &Derivation::variable) == 0) {
      first_step_ = 1;
    }
  }

 private:
  void parse_names(RecordBatch& batch, Arena& scratch) override {
    Column rests = batch.records;
    Column values;
    for (size_t i = 0; i < batch.size; ++i) {
      batch.verdicts[i] = rests[i].empty() ? Verdict::bad : Verdict::parsed;
    }
    for (size_t s = first_step_; s < steps_.size(); ++s) {
      run_log_step(steps_[s], batch, rests, values);
      if (!time_columns_.empty()) time_.offer(s, values, batch.size);
      for (const Derivation& field : derivations_) {
        if (field.variable != s) continue;
        std::copy_n(values.begin(), batch.size, batch.columns[field.column].begin());
        field.apply(batch, scratch);
      }
    }
    for (const size_t column : time_columns_) time_.assemble(batch, batch.columns[column], scratch);
  }

  std::vector<LogStep> steps_;
  size_t first_step_ = 0;  // 1 where step 0 would do nothing.
  std::vector<Derivation> derivations_;
  TimeAssembler time_;
  std::vector<size_t> time_columns_;
};

// The padded text that is left after the step has matched, or nothing if it does not match.
std::optional<std::string_view> rest_behind(const LogStep& step, std::string_view text) {
  RecordBatch batch{.size = 1, .verdicts = {Verdict::parsed}};
  Column values;
  batch.records[0] = text;
  run_log_step(step, batch, batch.records, values);
  return batch.verdicts[0] == Verdict::parsed ? std::optional(batch.records[0]) : std::nullopt;
}

std::string misfit(const LogStep& step, std::string_view text) {
  return text.empty() ? concat(": it ends before ", step.written)
                      : concat(": ", step.written, " does not fit at ", quote(text));
}

class LogFormatLayout : public PrototypeLayout<LogFormatParser> {
 public:
  LogFormatLayout(const FormatType& format_type, const Request& request, std::vector<LogStep> steps,
                  std::span<const std::string> variables)
      : PrototypeLayout(format_type, LogFormatParser(format_type, request, steps, variables)),
        steps_(std::move(steps)) {
    names = derivable_names(variables);
    style.has_request_names = true;
  }

  std::string why_bad(std::string_view record) const override {
    for (size_t s = 0; s < steps_.size(); ++s) {
      if (const std::optional<std::string_view> rest = rest_behind(steps_[s], record)) {
        record = *rest;
        continue;
      }
      // A step also fails if the next value does not start as it should, so try it without that test.
      LogStep step = steps_[s];
      step.next.kind = ValueKind::text;
      if (const std::optional<std::string_view> rest = rest_behind(step, record)) {
        return misfit(steps_[s + 1], *rest);
      }
      const std::string text = quote(step.after.text());
      if (s == 0) return concat(": it lacks the ", text, " before ", steps_[1].written);
      if (record.empty() || step.after.size() == 0) return misfit(step, record);
      const std::string next = s + 1 < steps_.size() ? concat(" and ", steps_[s + 1].written) : "";
      return concat(": expected ", step.written, ", then ", text, next, ", at ", quote(record));
    }
    return {};
  }

 private:
  std::vector<LogStep> steps_;
};

}  // namespace

std::unique_ptr<Layout> log_format_layout(const FormatType& type, const Request& request,
                                          std::string_view log_format) {
  std::vector<LogStep> steps = plan_log_steps(parse_log_format(log_format));
  const std::vector<std::string> variables = variable_names(steps);
  return std::make_unique<LogFormatLayout>(type, request, std::move(steps), variables);
}

}  // namespace tallyho::formats
