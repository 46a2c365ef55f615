#include "select/stop_filter.hpp"

#include <algorithm>
#include <array>

#include "base/lines.hpp"
#include "text/normal_form.hpp"
#include "values/scanner.hpp"

namespace tallyho::select {

std::unique_ptr<const text::KeySet> compile_stop_list(std::string_view lines, const Projection& projection) {
  Budget budget(SIZE_MAX / 2);  // It holds one line at a time.
  Arena scratch(budget);
  std::string keys;
  for (; !lines.empty(); scratch.clear()) {
    std::string_view key = scratch.copy(trim_spaces(first_line(lines)));
    lines.remove_prefix(std::min(lines.find('\n'), lines.size() - 1) + 1);
    if (projection.folder) key = projection.folder->fold(key, scratch, projection.apostrophes());
    if (projection.splits_words()) key = text::normal_form(key, *projection.splitter->alphabet(), scratch);
    if (!key.empty()) (keys += key) += '\n';
  }
  return std::make_unique<text::KeySet>(std::move(keys));
}

StopFilter::StopFilter(const Projection& projection, Budget& budget)
    : projection_(projection),
      listed_(*projection.stop_list),
      values_(projection.make_value_columns(budget)) {}

bool StopFilter::is_listed(std::string_view field) const {
  if (projection_.ngrams == 1) return listed_.contains(field);
  return listed_.contains(field.substr(0, field.find(' '))) ||
         listed_.contains(field.substr(field.rfind(' ') + 1)) || listed_.contains(field);
}

size_t StopFilter::keep(std::span<const std::string_view> keys, Column& kept) const {
  // In one loop, each lookup would have to wait for the place that the one before it decides.
  std::array<uint8_t, kBatchSize> is_kept;
  if (projection_.ngrams == 1) {
    for (size_t row = 0; row < keys.size(); ++row) is_kept[row] = listed_.contains(keys[row]) ? 0 : 1;
  } else {
    for (size_t row = 0; row < keys.size(); ++row) is_kept[row] = is_listed(keys[row]) ? 0 : 1;
  }
  size_t count = 0;
  for (size_t row = 0; row < keys.size(); count += is_kept[row++]) kept[count] = keys[row];
  return count;
}

size_t StopFilter::keep(std::span<Column> fields, size_t count, const ValueColumns& values, size_t first) {
  std::array<uint16_t, kBatchSize> rows;
  size_t kept = 0;
  for (size_t row = 0; row < count; ++row) {
    bool is_stopped = false;
    for (const Column& field : fields.subspan(projection_.has_group ? 1 : 0)) {
      is_stopped |= is_listed(field[row]);
    }
    rows[kept] = static_cast<uint16_t>(row);
    kept += is_stopped ? 0 : 1;
  }
  const auto gather = [&](const auto& from, size_t offset, auto& to) {
    for (size_t i = 0; i < kept; ++i) to[i] = from[offset + rows[i]];
  };
  for (Column& field : fields) gather(field, 0, field);
  for (size_t i = 0; i < projection_.numbers.size(); ++i) {
    gather(values.numbers[i], first, values_.numbers[i]);
  }
  for (size_t i = 0; i < projection_.texts.size(); ++i) gather(values.texts[i], first, values_.texts[i]);
  return kept;
}

}  // namespace tallyho::select
