#include "select/selection.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "formats/suggest.hpp"
#include "select/recipe.hpp"
#include "select/report.hpp"
#include "select/selector.hpp"

namespace tallyho::select {
namespace {

class WordCutter final : public input::Cutter {
 public:
  explicit WordCutter(const text::Splitter& splitter) : splitter_(splitter) {}

  size_t cut(std::string_view fresh) override {
    const size_t size = splitter_.last_cut(fresh);
    if (size != std::string_view::npos) within_line_ = fresh[size - 1] != '\n';
    return size;
  }

  input::Context context() const override { return within_line_ ? mark_ : nullptr; }

 private:
  const text::Splitter& splitter_;
  input::Context mark_ = std::make_shared<const std::string>();
  bool within_line_ = false;
};

}  // namespace

std::string field_name(const Field& field) { return std::string(unquoted(field)); }

Selection::Selection(const Query& query) : recipe_(std::make_unique<Recipe>(query)) {}
Selection::~Selection() = default;

const formats::Request& Selection::request() const { return recipe_->request; }
const std::vector<std::string>& Selection::key_names() const { return recipe_->key_names; }
bool Selection::has_key() const { return recipe_->keys.size() > (recipe_->has_group ? 1 : 0); }
bool Selection::splittable() const { return !recipe_->ngrams_cross_lines(); }

std::unique_ptr<input::Cutter> Selection::cutter(const formats::Layout& layout) const {
  return recipe_->ignores_lines() ? std::make_unique<WordCutter>(*recipe_->splitter) : layout.cutter();
}

size_t Selection::shared_memory() const {
  constexpr size_t kCodeMapping = 64 * kKiB;  // PCRE2 maps machine code in pieces of this size.
  size_t heap = (recipe_->splitter ? recipe_->splitter->footprint() : 0) +
                (recipe_->folder ? sizeof(text::CaseFolder) : 0);
  size_t code = 0;
  for (const text::Pattern* pattern : recipe_->patterns()) {
    heap += pattern->heap_size();
    code += pattern->code_size();
  }
  return heap + round_up(code, kCodeMapping);
}

size_t Selection::worker_memory(size_t chunk_size) const { return Selector::footprint(*recipe_, chunk_size); }

void Selection::check_fields_seen(uint64_t seen_mask, std::span<const std::string> known_names) const {
  if ((seen_mask & kRecordSeen) == 0) return;
  for (size_t i = 0; i < request().fields.size(); ++i) {
    if ((seen_mask & field_bit(i)) != 0) continue;
    const formats::FieldRef& field = request().fields[i];
    if (field.is_time()) fail("no record has a time; name its field with --time");
    if (field.number == 0) {
      fail("no record has a field named ", quote(field.name), formats::suggestion(field.name, known_names));
    }
    const bool is_a_name = std::ranges::count(known_names, concat(field.number)) != 0;
    fail("no record has a field ", field.number,
         is_a_name ? concat("; for the field of that name, write '\"", field.number, "\"'")
                   : "; -d sets the character that separates fields");
  }
}

}  // namespace tallyho::select
