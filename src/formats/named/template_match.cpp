#include "formats/named/template_match.hpp"

#include "base/simd.hpp"
#include "formats/access/value_starts.hpp"
#define HWY_TARGET_INCLUDE "formats/named/template_match.cpp"
#include <hwy/foreach_target.h>

#include "formats/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tallyho::formats::HWY_NAMESPACE {

// Each of these returns the end of the value that starts at `at`, which is before `end`; or null.

HWY_INLINE const char* end_of_words(const TemplateStep& step, const char* at, const char* end) {
  const char* const stop = find_marked(at, end, step.spaces, Delimiters{' '});
  if (HWY_LIKELY(stop != end)) return stop;
  return count_marked({at, end - 1}, Delimiters{' '}) == step.spaces ? end : nullptr;
}

HWY_INLINE const char* end_of_numbers(const TemplateStep& step, const char* at, const char* end) {
  const Window window(at);
  // From '+' to '9' lie just the signs, the comma, the point, the slash and the digits.
  const size_t size = std::min(lowest_bit(~window.between('+', '9')), static_cast<size_t>(end - at));
  if (size <= 1 && !is_digit(*at)) return nullptr;
  if (step.slashes != 0 && std::popcount(window.equal('/') & first_bits(size)) != step.slashes) {
    return nullptr;
  }
  return at + size == end || at[size] == ' ' ? at + size : nullptr;
}

HWY_INLINE const char* end_of_milliseconds(const char* at, const char* end) {
  const std::string_view word(at, find_byte<1, HalfWindow>(at, end, ' '));
  return is_digit(*at) && word.ends_with("ms") ? end_of(word) : nullptr;
}

HWY_INLINE const char* end_of_list(const char* at, const char* end) {
  for (;;) {
    const char* const stop = find_byte<1, HalfWindow>(at, end, ' ');
    if (stop == at || end - stop < 3 || (stop[-1] != ',' && std::memcmp(stop, " : ", 3) != 0)) return stop;
    at = stop + (stop[-1] == ',' ? 1 : 3);
  }
}

// Some makers escape the quotes within a value and some do not, so a closer counts only before a space, and
// one behind a backslash only before another quote.
HWY_INLINE const char* end_of_enclosed(const TemplateStep& step, const char* at, const char* end,
                                       bool may_be_cut) {
  if (*at != step.opener) return nullptr;
  for (const char* closer = at; (closer = find_byte(closer + 1, end, step.closer)) != end;) {
    if (closer + 1 == end) return end;
    if (HWY_LIKELY(closer[1] == ' ' && closer[-1] != '\\')) return closer + 1;
    if (closer[1] == ' ' && (!is_escaped(at, closer) || (closer + 2 != end && closer[2] == '"'))) {
      return closer + 1;
    }
  }
  return may_be_cut ? end : nullptr;
}

HWY_INLINE const char* end_of_step(const TemplateStep& step, const char* at, const char* end,
                                   bool may_be_cut) {
  using enum TemplateStep::Kind;
  if (step.is_time && !starts_with_log_time(at + (step.kind == enclosed ? 1 : 0), end)) return nullptr;
  if (step.kind == words) return end_of_words(step, at, end);
  if (step.kind == enclosed) return end_of_enclosed(step, at, end, may_be_cut);
  if (step.kind == number) return end_of_numbers(step, at, end);
  return step.kind == list ? end_of_list(at, end) : end_of_milliseconds(at, end);
}

// Where the value of a step lies, with what encloses it.
struct StepBounds {
  const char* begin;
  const char* end;
};

using LineBounds = std::array<StepBounds, LineTemplate::kMostSteps>;

// Returns a bit for each step that took a value, and none if the text does not fit.
HWY_INLINE uint64_t run_steps(const LineTemplate& line_template, std::string_view text, LineBounds& bounds) {
  const char* const end = end_of(text);
  const char* at = text.data();
  uint64_t taken = 0;
  const char* at_choice = at;
  uint64_t taken_at_choice = 0;
  for (size_t i = 0, size = line_template.size; i < size;) {
    const TemplateStep& step = line_template.steps[i];
    if (step.opens_choice) {
      at_choice = at;
      taken_at_choice = taken;
    }
    const char* stop = at < end ? end_of_step(step, at, end, i >= line_template.required) : nullptr;
    if (stop == nullptr && step.may_be_dash && at < end && *at == '-' && (at + 1 == end || at[1] == ' ')) {
      stop = at + 1;
    }
    if (HWY_LIKELY(stop != nullptr)) {
      bounds[i] = {at, stop};
      taken |= uint64_t{1} << i;
      at = stop + 1;
      i = step.next;
    } else if (step.otherwise != TemplateStep::kNowhere) {
      at = at_choice;
      taken = taken_at_choice;
      i = step.otherwise;
    } else {
      return i < line_template.required ? 0 : taken;
    }
  }
  return taken;
}

HWY_INLINE std::string_view value_at(const TemplatePlace& place, const TemplateStep& step,
                                     const LineBounds& bounds) {
  std::string_view value(bounds[place.step].begin, bounds[place.step + place.more_steps].end);
  if (step.kind == TemplateStep::Kind::enclosed && value[0] == step.opener) {
    value.remove_prefix(1);
    value.remove_suffix(value.ends_with(step.closer) ? 1 : 0);
  }
  if (place.separator == 0) return value;
  if (place.separator == '/') return nth_cell(value, place.piece, '/');
  const size_t colon = value.rfind(':');
  if (colon == std::string_view::npos) return value;  // A dash stands for both pieces.
  return place.piece == 0 ? value.substr(0, colon) : value.substr(colon + 1);
}

bool fits_steps(const LineTemplate& line_template, std::string_view text) {
  LineBounds bounds;
  return run_steps(line_template, text, bounds) != 0;
}

void match_steps(const LineTemplate& line_template, std::span<const TemplateColumn> columns,
                 const Column& texts, RecordBatch& batch, std::span<Verdict> verdicts) {
  LineBounds bounds;
  for (size_t row = 0, size = batch.size; row < size; ++row) {
    const uint64_t taken = run_steps(line_template, texts[row], bounds);
    verdicts[row] = taken != 0 ? Verdict::parsed : Verdict::bad;
    for (const TemplateColumn& column : columns) {
      std::string_view value = kMissing;
      for (const TemplatePlace& place : column.places) {
        if ((taken >> (place.step + place.more_steps)) % 2 == 0) continue;
        value = value_at(place, line_template.steps[place.step], bounds);
        if (value != "-") break;
      }
      batch.columns[column.column][row] = value;
    }
  }
}

}  // namespace tallyho::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tallyho::formats {

bool fits_template(const LineTemplate& line_template, std::string_view padded) {
  return TALLYHO_DISPATCH(fits_steps)(line_template, padded);
}

void match_template(const LineTemplate& line_template, std::span<const TemplateColumn> columns,
                    const Column& texts, RecordBatch& batch, std::span<Verdict> verdicts) {
  TALLYHO_DISPATCH(match_steps)(line_template, columns, texts, batch, verdicts);
}

}  // namespace tallyho::formats
#endif
