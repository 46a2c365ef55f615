#include "select/projection.hpp"

#include <algorithm>

namespace tallyho::select {

std::optional<size_t> Projection::capture_in(ColumnRef column) const {
  const auto found = std::ranges::find(captures, column, &Capture::column);
  return found == captures.end() ? std::nullopt : std::optional(found->number);
}

size_t Projection::memory() const {
  constexpr size_t kCodeMapping = 64 * kKiB;  // PCRE2 maps machine code in pieces of this size.
  size_t heap = (splits_words() ? text::Alphabet::kFootprint : 0) + (folder ? sizeof(text::CaseFolder) : 0);
  size_t code = 0;
  for (const text::Pattern* pattern : patterns()) {
    heap += pattern->heap_size();
    code += pattern->code_size();
  }
  // The query, of which a run has some copies, holds the list too.
  if (stop_list) heap += 3 * stop_list->memory();
  for (const FieldFilter& filter : field_filters) heap += filter.condition.memory();
  for (const Rate& rate : rates) heap += rate.test.condition.memory();
  return heap + round_up(code, kCodeMapping);
}

bool Projection::ignores_lines() const {
  const bool plain = request.reading.format == Format::automatic || request.reading.format == Format::fields;
  return words_cross_lines() && !filters_lines() && request.fields.empty() && !file && !like && plain &&
         request.reading.log_format.empty();
}

std::vector<const text::Pattern*> Projection::patterns() const {
  std::vector<const text::Pattern*> all;
  for (const LineFilter& filter : line_filters) all.push_back(&filter.pattern);
  if (regex) all.push_back(&*regex);
  for (const FieldFilter& filter : field_filters) {
    if (const auto& pattern = filter.condition.pattern()) all.push_back(&*pattern);
  }
  for (const Rate& rate : rates) {
    if (const auto& pattern = rate.test.condition.pattern()) all.push_back(&*pattern);
  }
  for (const text::Replacer& replacer : replacers) all.push_back(&replacer.pattern());
  return all;
}

size_t Projection::most_captures() const {
  size_t most = 1;
  for (const text::Pattern* pattern : patterns()) most = std::max(most, pattern->capture_names().size());
  return most;
}

}  // namespace tallyho::select
