#include "formats/time_search.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "formats/head_records.hpp"
#include "formats/json/element_path.hpp"
#include "formats/name_match.hpp"
#include "formats/recognize.hpp"
#include "values/number.hpp"
#include "values/scanner.hpp"

namespace tallyho::formats {
namespace {

// These programs log several times in a record, or hide one in an object.
constexpr auto kKnownTimeNames = std::to_array<std::string_view>({
    "__REALTIME_TIMESTAMP",  // journald
    "eventTime",             // CloudTrail
    "EdgeStartTimestamp",    // Cloudflare
    "t.$date",               // MongoDB
});

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return std::ranges::contains_subrange(name, word, {}, ascii_lower);
  });
}

bool suggests_time(std::string_view name) {
  return mentions(name, {"time", "date", "stamp", "epoch", "created", "when"}) || name.ends_with("_at") ||
         name.ends_with("At") || name.ends_with("_ts") || same_name(name, "day") || same_name(name, "year");
}

bool suggests_duration(std::string_view name) {
  return mentions(name, {"duration", "elapsed", "length", "took", "taken", "spent", "total", "pace"});
}

bool stands_for_nothing(std::string_view value) {
  return std::ranges::any_of(std::array{"", "-", "null", "na", "n/a", "none", "nat"},
                             [&](const char* word) { return equal_ignoring_case(value, word); });
}

}  // namespace

TimeSearch::TimeSearch(const Reading& reading, std::string_view name, const Head& head,
                       const TimeStyle& style, Budget& budget)
    : reading_(reading), name_(name), head_(head), style_(style), budget_(budget) {
  try {
    listed_ = recognize({.reading = reading, .needs_time = true}, name, head.text, head.end);
  } catch (const Error&) {
    listed_ = nullptr;  // The caller has a better report.
  }
}

std::optional<TimeFields> TimeSearch::by_known_name() const {
  for (const std::string_view known : kKnownTimeNames) {
    if (listed_ && std::ranges::contains(listed_->names, known)) return {{{.name = std::string(known)}}};
  }
  return std::nullopt;
}

std::vector<TimeSearch::Sampled> TimeSearch::sample(std::string_view path) const {
  constexpr size_t kLongestTime = 64;
  constexpr size_t kMostFields = 1000;
  if (!listed_) return {};
  const bool has_columns = listed_->type->listing == Listing::columns;
  const std::span names = std::span(listed_->names).first(std::min(listed_->names.size(), kMostFields));
  std::vector<FieldRef> fields;
  std::vector<Sampled> sampled;
  for (const std::string& name : names) {
    if (listed_->style.holds_json && !pairs_up_with(name, path)) continue;
    const bool needs_number = name.empty() || (has_columns && std::ranges::count(names, name) > 1);
    fields.push_back(needs_number ? FieldRef{fields.size() + 1}
                                  : FieldRef{.name = name, .takes_first = true});
    sampled.push_back({name, fields.back(), {}});
  }
  const auto keep_first = [&](size_t field, std::string_view value) {
    if (field >= sampled.size() || !sampled[field].value.empty()) return;
    if (!stands_for_nothing(trim_spaces(value))) {
      sampled[field].value = trim_spaces(value).substr(0, kLongestTime);
    }
  };
  if (has_columns) {
    visit_columns(*listed_, head_, budget_, keep_first);
  } else {
    visit_values(fields, reading_, *listed_, name_, head_, budget_, keep_first);
  }
  return sampled;
}

bool holds_times(std::string_view name, std::string_view text, const TimeStyle& style) {
  if (style.format) return spelt_time(text, style).has_value();
  // Ids and amounts look the same.
  if (parse_decimal(text)) {
    return (suggests_time(name) || is_time_name(name)) &&
           (is_recent_unix_time(text) || spelt_time(text, style));
  }
  const bool is_version = text.size() < 8 && text.contains('.');
  return !is_version && spelt_time(text, style);
}

bool TimeSearch::fit_together(const Sampled& date, const Sampled& clock) const {
  if (element_depth(date.name) + element_depth(clock.name) != 0) return false;
  return is_clock(clock.value) && !suggests_duration(clock.name) &&
         (style_.format || holds_times(date.name, date.value, style_)) &&
         spelt_time(concat(date.value, ' ', clock.value), style_);
}

std::optional<TimeFields> TimeSearch::by_usual_name() const {
  for (const Sampled& field : sample({})) {
    const bool is_time = parse_decimal(field.value) ? is_recent_unix_time(field.value)
                                                    : holds_times(field.name, field.value, style_);
    if (is_time && is_time_name(field.name)) return {{field.field}};
  }
  return std::nullopt;
}

std::optional<TimeFields> TimeSearch::by_values(std::string_view path) const {
  // Then the time is where it always is, though the head may have none.
  const auto is_usual = [&](const std::string& name) {
    return listed_->type->listing == Listing::columns ? is_time_name(name)
                                                      : std::ranges::contains(kTimeNames, name);
  };
  if (!listed_ || std::ranges::any_of(listed_->names, is_usual)) return std::nullopt;
  const std::vector<Sampled> fields = sample(path);
  std::optional<TimeFields> found;
  std::vector<std::string> names;
  for (size_t i = 0; i < fields.size(); ++i) {
    const bool has_clock = i + 1 < fields.size() && fit_together(fields[i], fields[i + 1]);
    if (!has_clock && !holds_times(fields[i].name, fields[i].value, style_)) continue;
    if (listed_->type->listing == Listing::columns && !parse_decimal(fields[i].name) &&
        spelt_time(fields[i].name, style_)) {
      fail(name_, ": its first row has a time, and so is no header; use --no-header --time ", i + 1);
    }
    found = {fields[i].field, has_clock ? std::optional(fields[i + 1].field) : std::nullopt};
    const FieldRef& named = found->clock ? *found->clock : found->date;
    names.push_back(named.number != 0 ? concat(named.number) : quote(named.name));
  }
  if (found && !found->clock && names.size() == 1) {
    const Sampled& date = *std::ranges::find(fields, found->date, &Sampled::field);
    const auto fits = [&](const Sampled& clock) { return fit_together(date, clock); };
    if (std::ranges::count_if(fields, fits) == 1) found->clock = std::ranges::find_if(fields, fits)->field;
  }
  if (names.size() <= 1) return found;
  std::string list = names.front();
  for (size_t i = 1; i < names.size(); ++i) list += concat(i + 1 < names.size() ? ", " : " and ", names[i]);
  fail(name_, ": the fields ", list, " hold times; choose one with --time");
}

std::optional<TimeFields> TimeSearch::along(std::string_view path) const {
  if (!listed_ || !listed_->style.holds_json) return std::nullopt;
  std::string element;
  for (const std::string_view step : element_steps(path)) {
    for (const std::span<const std::string_view> names :
         {std::span<const std::string_view>(kTimeNames), {kKnownTimeNames}}) {
      for (const std::string_view name : names) {
        if (!std::ranges::contains(listed_->names, concat(element, name))) continue;
        return element.empty() ? std::nullopt : std::optional(TimeFields{{.name = concat(element, name)}});
      }
    }
    if (step.empty() && !element.empty()) element.pop_back();
    element += concat(step, "[].");
    if (!pairs_up_with(element, path)) break;
  }
  const std::optional<TimeFields> found = by_values(path);
  return found && element_depth(found->date.name) != 0 ? found : std::nullopt;
}

std::optional<TimeFields> TimeSearch::with_clock(const FieldRef& clock) const {
  const std::vector<Sampled> fields = sample();
  const auto found = std::ranges::find_if(fields, [&](const Sampled& field) {
    return is_clock(field.value) &&
           (clock.is_time() ? is_time_name(field.name) : same_name(field.name, clock.name));
  });
  if (found == fields.end()) return std::nullopt;
  const auto fits = [&](const Sampled& date) { return fit_together(date, *found); };
  if (found != fields.begin() && fits(found[-1])) return {{found[-1].field, clock}};
  if (std::ranges::count_if(fields, fits) != 1) return std::nullopt;
  return {{std::ranges::find_if(fields, fits)->field, clock}};
}

bool is_time_name(std::string_view name) {
  const auto is_same = [&](std::string_view known) { return same_name(known, name); };
  return std::ranges::any_of(kTimeNames, is_same) || std::ranges::any_of(kKnownTimeNames, is_same);
}

bool is_recent_unix_time(std::string_view text) {
  const std::optional<Decimal> number = parse_decimal(text);
  return number && std::ranges::any_of(std::array{9, 12, 15, 18}, [&](int digits) {
           const Decimal first = kDecimalOne * kPowersOfTen[static_cast<size_t>(digits)];
           return *number >= first && *number < 3 * first;
         });
}

}  // namespace tallyho::formats
