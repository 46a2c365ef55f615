#include "select/key_writer.hpp"

#include <algorithm>

#include "patterns/shape.hpp"
#include "tallyho/error.hpp"
#include "values/key.hpp"

namespace tallyho::select {
namespace {

// A batch is written in slices of about this many bytes of fields, which bounds the scratch memory.
constexpr size_t kSliceBytes = 8 * kKiB;

constexpr Column kNoKeys = [] {
  Column keys;
  keys.fill(kMissing);
  return keys;
}();

// Neither a time bucket nor the place of a field is ever rewritten.
size_t first_text_field(const Projection& projection) {
  return projection.every || !projection.each_columns.empty() ? 1 : 0;
}

size_t fields_to_fold(const Projection& projection) {
  return projection.folder ? projection.keys.size() - first_text_field(projection) -
                                 (projection.folds_before_splitting() ? 1 : 0)
                           : 0;
}

bool copies_keys(const Projection& projection) {
  return projection.keys.size() > 1 || !projection.replacers.empty() || fields_to_fold(projection) > 0 ||
         projection.counts_patterns ||
         (projection.stop_list && !(projection.numbers.empty() && projection.texts.empty()));
}

// Whether a key is a value as it is, behind the place of its field.
bool only_prefixes(const Projection& projection) {
  return !projection.each_columns.empty() && projection.replacers.empty() &&
         fields_to_fold(projection) == 0 && !projection.counts_patterns && !projection.stop_list;
}

size_t slice_columns(const Projection& projection) {
  return copies_keys(projection) ? projection.keys.size() : 0;
}

// Each way of rewriting makes copies of a slice, which may end with a long record.
Need scratch_need(const Projection& projection) {
  const bool folds = fields_to_fold(projection) > 0;
  const size_t usual =
      (projection.replacers.empty() ? 0 : 2) + (folds ? 2 : 0) + (projection.keys.size() > 1 ? 3 : 0);
  const size_t copies = std::max(usual, folds ? 1 + text::CaseFolder::kGrowth : 0);
  // A shape is at most twice as long as its message, and may be joined too.
  const size_t shapes = projection.counts_patterns ? 4 * (kSliceBytes + patterns::kLongestShape) : 0;
  return {copies * kSliceBytes / 2 + shapes, static_cast<double>(copies)};
}

}  // namespace

KeyWriter::KeyWriter(const Projection& projection, Budget& budget, text::Matcher& matcher)
    : projection_(projection),
      matcher_(matcher),
      slice_(budget, slice_columns(projection)),
      scratch_(budget, scratch_need(projection)),
      row_(projection.keys.size()),
      values_(projection.measures.size()) {
  if (projection.stop_list) stop_.emplace(projection, budget);
}

void KeyWriter::write_unchanged(const Rows& rows) {
  const Column& keys = rows.fields.empty() ? kNoKeys : *rows.fields[0];
  if (!stop_) return emit({keys.data(), rows.size}, rows.values, 0);
  Column kept;
  const size_t count = stop_->keep({keys.data(), rows.size}, kept);
  if (count != 0) emit({kept.data(), count}, rows.values, 0);
}

void KeyWriter::write(const Rows& rows) {
  if (rows.size == 0) return;
  if (slice_.all().empty()) return write_unchanged(rows);
  if (only_prefixes(projection_)) return write_prefixed(rows);
  for (size_t first = 0; first < rows.size;) {
    scratch_.clear();
    const size_t count =
        projection_.replacers.empty() ? take_slice(rows, first) : take_replaced_slice(rows, first);
    for (Column& column : slice_.all().subspan(first_text_field(projection_), fields_to_fold(projection_))) {
      const bool is_last = &column == &slice_.all().back();
      projection_.folder->fold({column.data(), count}, scratch_,
                               is_last ? projection_.apostrophes() : text::Apostrophes::kept);
    }
    if (projection_.counts_patterns) {
      patterns::replace_with_shapes({slice_.all().back().data(), count}, scratch_);
    }
    const size_t kept = stop_ ? stop_->keep(slice_.all(), count, rows.values, first) : count;
    if (row_.size() > 1) join(kept);
    if (kept != 0) emit({slice_[0].data(), kept}, stop_ ? stop_->values() : rows.values, stop_ ? 0 : first);
    first += count;
  }
}

void KeyWriter::write_prefixed(const Rows& rows) {
  for (size_t first = 0, count = 0; first < rows.size; first += count) {
    scratch_.clear();
    const auto values = std::span(*rows.fields[1]).subspan(first, rows.size - first);
    count = prefix_keys((*rows.fields[0])[0], values, slice_[0].data(), scratch_, kSliceBytes);
    emit({slice_[0].data(), count}, rows.values, first);
  }
}

// Moves rows to the slice, and returns how many.
size_t KeyWriter::take_slice(const Rows& rows, size_t first) {
  // Each field has an equal share of the bytes, so that the work goes column by column.
  const size_t share = kSliceBytes / (rows.fields.size());
  size_t count = rows.size - first;
  for (size_t i = 0; i < rows.fields.size(); ++i) {
    const std::string_view* const from = &(*rows.fields[i])[first];
    Column& to = slice_[i];
    size_t row = 0;
    for (size_t bytes = 0; row < count && bytes <= share; ++row) bytes += (to[row] = from[row]).size();
    count = row;
  }
  return count;
}

// Likewise, row by row, since nothing bounds what a replacement makes.
size_t KeyWriter::take_replaced_slice(const Rows& rows, size_t first) {
  size_t row = first;
  for (size_t bytes = 0; row < rows.size && std::max(bytes, scratch_.used()) < kSliceBytes; ++row) {
    for (size_t i = 0; i < rows.fields.size(); ++i) {
      std::string_view& field = slice_[i][row - first] = (*rows.fields[i])[row];
      if (i >= first_text_field(projection_)) field = replace(field, rows.places[row]);
      bytes += field.size();
    }
  }
  return row - first;
}

std::string_view KeyWriter::replace(std::string_view field, std::string_view place) {
  try {
    for (const text::Replacer& replacer : projection_.replacers) {
      field = replacer.apply(field, matcher_, scratch_);
    }
    return field;
  } catch (const Error& error) {
    throw KeyFailure{place, error.what()};
  }
}

void KeyWriter::join(size_t count) {
  if (!projection_.each_columns.empty()) {
    prefix_keys(slice_[0][0], {slice_[1].data(), count}, slice_[0].data(), scratch_);
    return;
  }
  for (size_t row = 0; row < count; ++row) {
    for (size_t i = 0; i < row_.size(); ++i) row_[i] = slice_[i][row];
    slice_[0][row] = join_key(row_, scratch_);
  }
}

// A batch is of one side, so where a time divides the sides, each run of rows is a batch.
void KeyWriter::emit(std::span<const std::string_view> keys, const ValueColumns& values, size_t first) {
  if (!projection_.split) return emit_side(keys, values, first, baseline_);
  const std::string_view* const marks = &values.texts[projection_.split->marks][first];
  for (size_t start = 0, end = 0; start < keys.size(); start = end) {
    while (end < keys.size() && marks[end].empty() == marks[start].empty()) ++end;
    emit_side(keys.subspan(start, end - start), values, first + start, !marks[start].empty());
  }
}

void KeyWriter::emit_side(std::span<const std::string_view> keys, const ValueColumns& values, size_t first,
                          bool baseline) {
  for (size_t i = 0; i < values_.size(); ++i) {
    const Projection::MeasureInput& input = projection_.measures[i];
    values_[i] = input.numeric ? Values{.numbers = &values.numbers[input.index][first]}
                               : Values{.texts = &values.texts[input.index][first]};
  }
  sink_->add({keys, values_, baseline});
}

}  // namespace tallyho::select
