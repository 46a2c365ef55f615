#include "select/key_writer.hpp"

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

bool copies_keys(const Recipe& recipe) { return recipe.keys.size() > 1 || recipe.rewrites_keys(); }
size_t slice_columns(const Recipe& recipe) { return copies_keys(recipe) ? recipe.keys.size() : 0; }

}  // namespace

size_t KeyWriter::footprint(const Recipe& recipe, size_t longest_record) {
  const size_t copies =
      (recipe.replacers.empty() ? 0 : 2) + (recipe.folder ? 2 : 0) + (recipe.keys.size() > 1 ? 1 : 0);
  return TextColumns::footprint(slice_columns(recipe)) + copies * (kSliceBytes + longest_record);
}

KeyWriter::KeyWriter(const Recipe& recipe, Budget& budget, text::Matcher& matcher)
    : recipe_(recipe),
      matcher_(matcher),
      first_text_field_(recipe.every ? 1 : 0),
      slice_(budget, slice_columns(recipe)),
      scratch_(budget),
      row_(recipe.keys.size()),
      values_(recipe.measures.size()) {}

void KeyWriter::write(const Draft& draft) {
  if (draft.size == 0) return;
  if (draft.fields.empty() || !copies_keys(recipe_)) {
    const Column& keys = draft.fields.empty() ? kNoKeys : *draft.fields[0];
    emit({keys.data(), draft.size}, draft.values, 0);
    return;
  }
  for (size_t first = 0; first < draft.size;) {
    scratch_.clear();
    const size_t count = take_slice(draft, first);
    if (recipe_.folder) {
      for (Column& column : slice_.all().subspan(first_text_field_))
        recipe_.folder->fold({column.data(), count}, scratch_);
    }
    if (row_.size() > 1) join(count);
    emit({slice_[0].data(), count}, draft.values, first);
    first += count;
  }
}

// Moves rows to the slice, with their replacements made, and returns how many.
size_t KeyWriter::take_slice(const Draft& draft, size_t first) {
  size_t count = 0;
  for (size_t bytes = 0; first + count < draft.size && bytes + scratch_.used() < kSliceBytes; ++count) {
    for (size_t i = 0; i < draft.fields.size(); ++i) {
      std::string_view field = (*draft.fields[i])[first + count];
      if (!recipe_.replacers.empty() && i >= first_text_field_)
        field = replace(field, draft.places[first + count]);
      slice_[i][count] = field;
      bytes += field.size();
    }
  }
  return count;
}

std::string_view KeyWriter::replace(std::string_view field, std::string_view place) {
  try {
    for (const text::Replacer& replacer : recipe_.replacers)
      field = replacer.apply(field, matcher_, scratch_);
    return field;
  } catch (const Error& error) {
    throw KeyFailure{place, error.what()};
  }
}

void KeyWriter::join(size_t count) {
  for (size_t row = 0; row < count; ++row) {
    for (size_t i = 0; i < row_.size(); ++i) row_[i] = slice_[i][row];
    slice_[0][row] = join_key(row_, scratch_);
  }
}

void KeyWriter::emit(std::span<const std::string_view> keys, const ValueColumns& values, size_t first) {
  for (size_t i = 0; i < values_.size(); ++i) {
    const auto [numeric, index] = recipe_.measures[i];
    values_[i] = numeric ? Values{.numbers = &values.numbers[index][first]}
                         : Values{.texts = &values.texts[index][first]};
  }
  sink_->add({keys, values_, baseline_});
}

}  // namespace tallyho::select
