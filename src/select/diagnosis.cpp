#include "select/diagnosis.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>

#include "base/fail.hpp"
#include "formats/suggest.hpp"
#include "select/clause.hpp"
#include "select/kinds.hpp"
#include "values/time_buckets.hpp"

namespace tallyho::select {
namespace {

struct MetFilter {
  std::string written;  // As on the command line.
  const Condition* condition = nullptr;
  const text::Pattern* pattern = nullptr;
  FilterTotals totals;
};

std::vector<MetFilter> filters_met(const Projection& projection, const Totals& totals) {
  std::vector<MetFilter> filters;
  for (const Projection::LineFilter& filter : projection.line_filters) {
    filters.push_back({concat(filter.keeps_matches ? "-g " : "-v ", quote(filter.pattern.source())), nullptr,
                       &filter.pattern});
  }
  if (projection.regex) {
    filters.push_back({concat("-e ", quote(projection.regex->source())), nullptr, &*projection.regex});
  }
  if (projection.like) filters.push_back({concat("--like ", quote(projection.like->source))});
  for (const Projection::FieldFilter& filter : projection.field_filters) {
    filters.push_back({filter.condition.as_written(), &filter.condition});
  }
  filters.resize(std::min(filters.size(), totals.filters.size()));
  for (size_t i = 0; i < filters.size(); ++i) filters[i].totals = totals.filters[i];
  return filters;
}

std::string several(uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

std::string first_place(const Totals& totals) {
  return totals.first_problem.empty() ? "" : concat("; first at ", totals.first_problem);
}

std::string sample_values(const FilterTotals& totals) {
  std::string list;
  for (const std::string& sample : totals.samples) list += concat(list.empty() ? "" : ", ", quote(sample));
  if (list.empty()) return list;
  return concat("; its field has ",
                totals.samples.size() == FilterTotals::kMostSamples ? "values such as " : "only ", list);
}

std::string removed_all(std::string_view written, const FilterTotals& filter, const Totals& totals) {
  return concat("no record is left: ", written, " removed ", filter.tested == 1 ? "the " : "all ",
                several(filter.tested, "record"), filter.tested < totals.records ? " that reached it" : "");
}

std::string likely_slip_in(const MetFilter& filter) {
  if (filter.condition != nullptr) return likely_slip(filter.condition->source(), filter.totals.samples);
  if (filter.pattern != nullptr) return likely_slip_in_pattern(filter.pattern->source());
  return "; the pattern must cover the whole message, and --message names another field";
}

bool kept_none(const FilterTotals& filter) { return filter.tested != 0 && filter.kept == 0; }

void check_fields_seen(const formats::Request& request, const Totals& totals) {
  for (size_t i = 0; i < request.fields.size(); ++i) {
    const formats::FieldRef& field = request.fields[i];
    if (field.optional || (totals.fields_seen & field_bit(i)) != 0) continue;
    if (field.is_time()) fail("no record has a time; name its field with --time");
    if (field.number == 0) {
      const bool looks_like_list = field.name.contains(" in ");
      fail("no record has a field named ", quote(field.name), formats::suggestion(field.name, totals.names),
           looks_like_list ? "; in a list, a value with = < > or ~ goes in double quotes" : "");
    }
    const bool is_a_name = std::ranges::count(totals.names, concat(field.number)) != 0;
    fail("no record has a field ", field.number,
         is_a_name ? concat("; for the field of that name, write '\"", field.number, "\"'")
                   : "; -d sets the character that separates fields");
  }
}

void check_values_read(const Projection& projection, const Totals& totals) {
  const auto read_none = [](const FilterTotals& filter) {
    return filter.unreadable != 0 && filter.readable == 0;
  };
  for (const MetFilter& filter : filters_met(projection, totals)) {
    if (read_none(filter.totals)) {
      fail(filter.written, " compares numbers, and no value was a number", sample_values(filter.totals),
           first_place(totals));
    }
  }
  if (read_none(totals.times)) {
    fail("no time could be read, in ", several(totals.times.tested, "record"), first_place(totals));
  }
}

std::string times_run(const TimeRange& times) {
  return concat("; the times run from ", format_time(times.earliest), " to ", format_time(times.latest));
}

// A rate of 0 everywhere may well be true, so it gets a note only where its test looks mistyped.
void explain_rates(const Projection& projection, const Totals& totals, std::vector<std::string>& notes) {
  for (const auto& [rate, met] : std::views::zip(projection.rates, totals.rates)) {
    const Condition& test = rate.test.condition;
    const std::string slip = likely_slip(test.source(), met.samples);
    if (slip.empty() || met.tested == 0) continue;
    if (met.kept == 0) {
      notes.push_back(concat("no record passed ", test.as_written(), sample_values(met), slip));
    } else if (met.kept == met.tested && test.is_negated() && !test.pattern()) {
      notes.push_back(concat("every record passed ", test.as_written(), slip));
    }
  }
}

void explain_split(const Projection& projection, const Totals& totals, std::vector<std::string>& notes) {
  const auto& [before, times] = totals.split;
  if (!projection.split || !times || (before != 0 && before != totals.times.kept)) return;
  notes.push_back(concat(projection.split->as_written, " puts ", before == 0 ? "no" : "every",
                         " record in the baseline", times_run(*times)));
}

}  // namespace

void check_totals(const Projection& projection, const Totals& totals) {
  const bool any_parsed = (totals.fields_seen & kRecordSeen) != 0;
  if (any_parsed) check_fields_seen(projection.request, totals);
  if (totals.skipped != 0 && (!any_parsed || totals.skipped == totals.records)) {
    fail("no record could be read, of ", totals.skipped, first_place(totals));
  }
  // A saved result of version 1 has counts, but no totals of filters.
  if (totals.counted == 0) check_values_read(projection, totals);
  check_kinds_known(projection, totals);
}

std::vector<std::string> explain_filters(const Projection& projection, const Totals& totals) {
  std::vector<std::string> notes;
  for (const MetFilter& filter : filters_met(projection, totals)) {
    const Condition* const condition = filter.condition;
    const std::string slip = likely_slip_in(filter);
    if (kept_none(filter.totals) && totals.counted == 0) {
      notes.push_back(removed_all(filter.written, filter.totals, totals) + sample_values(filter.totals) +
                      slip);
    } else if (!slip.empty() && condition != nullptr && condition->is_negated() && !condition->pattern() &&
               filter.totals.tested != 0 && filter.totals.kept == filter.totals.tested) {
      notes.push_back(concat(filter.written, " removed no record", slip));
    }
  }
  if (kept_none(totals.times) && totals.counted == 0 && totals.times_removed) {
    notes.push_back(removed_all(projection.bounds_as_written, totals.times, totals) +
                    times_run(*totals.times_removed));
  }
  explain_rates(projection, totals, notes);
  explain_split(projection, totals, notes);
  return notes;
}

std::vector<std::string> notes_on(const Totals& totals) {
  std::vector<std::string> notes = totals.notes;
  if (std::string losses = describe_losses(totals); !losses.empty()) notes.push_back(std::move(losses));
  return notes;
}

std::vector<std::string> judge(const Projection& projection, const Totals& totals) {
  check_totals(projection, totals);
  std::vector<std::string> notes = notes_on(totals);
  std::vector<std::string> reasons = explain_filters(projection, totals);
  if (reasons.empty() && projection.stop_list && totals.counted == 0 && totals.records != 0) {
    reasons.emplace_back("no key is left after --stop");
  }
  std::ranges::move(reasons, std::back_inserter(notes));
  return notes;
}

std::string describe_losses(const Totals& totals) {
  std::string losses;
  const auto add = [&](std::string_view verb, uint64_t count, std::string_view noun) {
    if (count != 0) losses += concat(losses.empty() ? "" : " and ", verb, ' ', several(count, noun));
  };
  add("skipped", totals.skipped, "record");
  add("passed over", totals.passed_over, "value");
  add("split words at", totals.invalid_bytes, "invalid byte");
  return losses.empty() ? losses : losses + first_place(totals);
}

}  // namespace tallyho::select
