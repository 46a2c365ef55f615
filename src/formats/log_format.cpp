// A value ends at the first place where the format's next text follows, and then something that the next
// variable could hold. That one step of foresight sees past the spaces and brackets in a user name, in
// linear time. Each step runs over the whole batch, so that its branches are predictable.
#include "formats/log_format.hpp"

#include "base/simd.hpp"
#include "formats/access_names.hpp"
#include "formats/fields.hpp"
#include "formats/log_steps.hpp"
#define HWY_TARGET_INCLUDE "formats/log_format.cpp"
#include <hwy/foreach_target.h>

#include "formats/scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// The end of the digits, points and dashes from `at` on.
HWY_INLINE const char* end_of_number(const char* at, const char* end) {
  const Window window(at);
  return std::min(at + std::countr_one(window.between('0', '9') | window.equal('.', '-')), end);
}

// Whether a value of this shape, which ends at `stop`, can start at `at`.
template <Shape kShape>
HWY_INLINE bool can_start(const char* at, const char* end, char stop) {
  if constexpr (kShape == Shape::status) return starts_with_status(at, end);
  if constexpr (kShape == Shape::time) return starts_with_log_time(at, end);
  if constexpr (kShape == Shape::number) {
    const char* const behind = end_of_number(at, end);
    return behind != at && (behind == end || *behind == stop || *behind == ' ');
  }
  return true;
}

template <Shape kNext>
HWY_INLINE bool can_end(const LogStep& step, const char* at, const char* end) {
  return step.after.starts(at, end) && can_start<kNext>(at + step.after.size(), end, step.next_stop);
}

// Whether the byte at `stop` belongs to a ", " or " : " within a list that starts at `begin`.
HWY_INLINE bool continues_list(const LogStep& step, const char* begin, const char* stop, const char* end) {
  const std::string_view before(begin, stop);
  const std::string_view after(stop, end);
  if (*stop == ',') return after.starts_with(", ") && !step.after.text().starts_with(", ");
  return *stop == ' ' && (before.ends_with(',') || before.ends_with(" :") || after.starts_with(" : "));
}

// These return the end of the value that starts at `begin`, or null.

template <Shape kNext>
HWY_INLINE const char* end_of_fixed(const LogStep& step, const char* begin, const char* end) {
  const bool fits = static_cast<size_t>(end - begin) >= step.size;
  return fits && can_end<kNext>(step, begin + step.size, end) ? begin + step.size : nullptr;
}

template <Shape kNext>
HWY_NOINLINE const char* end_of_any(const LogStep& step, const char* begin, const char* end) {
  if (step.stop == '\n') return step.shape == Shape::number ? end_of_number(begin, end) : end;
  size_t inner_stops = *begin == '-' ? 0 : step.inner_stops;
  for (const char* at = find_byte(begin, end, step.stop); at != end; at = find_byte(at + 1, end, step.stop)) {
    if (inner_stops > 0) {
      --inner_stops;
    } else if (can_end<kNext>(step, at, end) && !(step.stop == '"' && is_escaped(begin, at)) &&
               !(step.shape == Shape::list && continues_list(step, begin, at, end))) {
      return at;
    }
  }
  return nullptr;
}

// Where the first stop is nearly always the end.
template <Shape kNext>
HWY_INLINE const char* end_of_plain(const LogStep& step, const char* begin, const char* end) {
  const char* const at = find_byte(begin, end, step.stop);
  const bool ends = at != end && at != begin && at[-1] != '\\' && can_end<kNext>(step, at, end);
  return HWY_LIKELY(ends) ? at : end_of_any<kNext>(step, begin, end);
}

// Moves one value from the front of each line's rest to `values`.
template <auto kFindEnd>
void take_values(const LogStep& __restrict step, RecordBatch& batch, Column& rests, Column& values) {
  for (size_t i = 0, size = batch.size; i < size; ++i) {
    const char* const begin = rests[i].data();
    const char* const end = end_of(rests[i]);
    if (const char* const value_end = kFindEnd(step, begin, end); HWY_LIKELY(value_end != nullptr)) {
      values[i] = {begin, value_end};
      rests[i] = {value_end + step.after.size(), end};
    } else {
      values[i] = rests[i] = kMissing;
      batch.verdicts[i] = Verdict::bad;
    }
  }
}

template <Shape kNext>
HWY_INLINE auto choose_taker(const LogStep& step) {
  if (step.is_fixed()) return &take_values<end_of_fixed<kNext>>;
  const bool plain = step.shape != Shape::list && step.inner_stops == 0 && step.stop != '\n';
  return plain ? &take_values<end_of_plain<kNext>> : &take_values<end_of_any<kNext>>;
}

void run_log_step(const LogStep& step, RecordBatch& batch, Column& rests, Column& values) {
  switch (step.next_shape) {
    case Shape::status: return choose_taker<Shape::status>(step)(step, batch, rests, values);
    case Shape::time: return choose_taker<Shape::time>(step)(step, batch, rests, values);
    case Shape::number: return choose_taker<Shape::number>(step)(step, batch, rests, values);
    default: return choose_taker<Shape::text>(step)(step, batch, rests, values);
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {
namespace {

class LogFormatParser : public LogParser {
 public:
  LogFormatParser(const Request& request, std::vector<LogStep> steps, std::span<const std::string> names)
      : LogParser(request), steps_(std::move(steps)), derivations_(derive_fields(request, names)) {}

 private:
  void parse_names(RecordBatch& batch, Arena& scratch) override {
    Column rests = batch.records;
    Column values;
    for (size_t i = 0; i < batch.size; ++i) {
      batch.verdicts[i] = rests[i].empty() ? Verdict::bad : Verdict::parsed;
    }
    for (size_t s = 0; s < steps_.size(); ++s) {
      TALLYHO_DISPATCH(run_log_step)(steps_[s], batch, rests, values);
      for (const Derivation& field : derivations_) {
        if (field.variable != s) continue;
        std::copy_n(values.begin(), batch.size, batch.columns[field.column].begin());
        field.apply(batch, scratch);
      }
    }
  }

  std::vector<LogStep> steps_;
  std::vector<Derivation> derivations_;
};

}  // namespace

std::unique_ptr<Layout> log_format_layout(const Request& request) {
  std::vector<LogStep> steps = plan_log_steps(parse_log_format(request.reading.log_format));
  std::vector<std::string> names;
  Request by_name = request;  // With "status" for "%>s".
  for (const LogStep& step : steps) {
    names.push_back(step.name);
    for (FieldRef& field : by_name.fields) {
      if (!field.name.empty() && field.name == step.written) field.name = step.name;
    }
  }
  return std::make_unique<CopyingLayout<LogFormatParser>>(
      "log-format", LogFormatParser(by_name, std::move(steps), names), derivable_names(names));
}

}  // namespace tallyho::formats
#endif
