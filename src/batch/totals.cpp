#include "batch/totals.hpp"

#include <algorithm>
#include <tuple>

#include "base/bytes.hpp"

namespace tallyho {
namespace {

void add_new_texts(std::vector<std::string>& texts, const std::vector<std::string>& more, size_t room) {
  for (const std::string& text : texts) room -= std::min(room, sizeof(std::string) + text.size());
  for (const std::string& text : more) {
    if (sizeof(std::string) + text.size() > room || std::ranges::count(texts, text) != 0) continue;
    room -= sizeof(std::string) + text.size();
    texts.push_back(text);
  }
}

void add_each(std::vector<FilterTotals>& totals, const std::vector<FilterTotals>& later) {
  totals.resize(std::max(totals.size(), later.size()));
  for (size_t i = 0; i < later.size(); ++i) totals[i].add(later[i]);
}

}  // namespace

void FilterTotals::add_sample(std::string_view value) {
  constexpr size_t kLongest = 81;  // Enough for quote() to show that it is cut.
  value = value.substr(0, kLongest);
  if (samples.size() < kMostSamples && std::ranges::count(samples, value) == 0) samples.emplace_back(value);
}

void FilterTotals::add_samples(std::span<const std::string_view> values) {
  for (size_t i = 0; i < values.size() && samples.size() < kMostSamples; ++i) add_sample(values[i]);
}

void FilterTotals::add(const FilterTotals& later) {
  tested += later.tested;
  kept += later.kept;
  readable += later.readable;
  unreadable += later.unreadable;
  for (const std::string& sample : later.samples) add_sample(sample);
}

bool KindsMet::has(size_t field, std::string_view kind) const {
  return std::ranges::any_of(entries,
                             [&](const Entry& met) { return met.field == field && met.kind == kind; });
}

void KindsMet::note(size_t field, std::string_view kind, std::string_view input) {
  for (Entry& met : entries) {
    if (met.field != field || met.kind != kind) continue;
    if (input < met.input) met.input = input;
    return;
  }
  entries.push_back({static_cast<uint32_t>(field), std::string(kind), std::string(input)});
}

void KindsMet::add(const KindsMet& later) {
  for (const Entry& met : later.entries) note(met.field, met.kind, met.input);
}

KindsMet KindsMet::sorted() const {
  KindsMet copy = *this;
  std::ranges::sort(copy.entries, {}, [](const Entry& met) { return std::tie(met.field, met.kind); });
  return copy;
}

void Totals::add(const Totals& later) {
  records += later.records;
  skipped += later.skipped;
  passed_over += later.passed_over;
  counted += later.counted;
  fields_seen |= later.fields_seen;
  if (first_problem.empty()) first_problem = later.first_problem;
  add_new_texts(notes, later.notes, 2 * kKiB);
  add_new_texts(names, later.names, 6 * kKiB);

  invalid_bytes += later.invalid_bytes;
  add_each(filters, later.filters);
  times.add(later.times);
  if (later.times_removed) widen(times_removed, *later.times_removed);
  kinds.add(later.kinds);
  add_each(rates, later.rates);
  split.before += later.split.before;
  if (later.split.times) widen(split.times, *later.split.times);
}

void Totals::drop_texts() {
  first_problem.clear();
  notes.clear();
  names.clear();
  for (FilterTotals& filter : filters) filter.samples.clear();
  for (FilterTotals& rate : rates) rate.samples.clear();
  times.samples.clear();
}

}  // namespace tallyho
