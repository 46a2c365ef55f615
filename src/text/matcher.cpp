#include "text/matcher.hpp"

#include <algorithm>
#include <new>

#include "base/fail.hpp"
#include "text/literal.hpp"
#include "text/utf8.hpp"

namespace tallyho::text {

Matcher::Matcher(Budget& budget, size_t captures)
    : data_(pcre2_match_data_create(static_cast<uint32_t>(captures), nullptr), pcre2_match_data_free),
      context_(pcre2_match_context_create(nullptr), pcre2_match_context_free),
      offsets_(data_ ? pcre2_get_ovector_pointer(data_.get()) : nullptr),
      stack_charge_(budget, 0),
      valid_copy_(budget, 0) {
  if (!data_ || !context_) throw std::bad_alloc();
  // Only a pattern without machine code uses the heap.
  pcre2_set_heap_limit(context_.get(),
                       static_cast<uint32_t>(std::min(budget.limit() / 16, kMiB * kKiB) / kKiB));
}

bool Matcher::find(const Pattern& pattern, std::string_view subject) {
  pattern_ = &pattern;
  subject_ = subject;
  if (!pattern.is_literal()) choose_program();
  return search(0);
}

bool Matcher::find_next() {
  const size_t end = offsets_[1];
  if (!search(end)) return false;
  if (offsets_[1] > end) return true;
  if (end == subject_.size()) return false;
  const bool unicode = program_ == &pattern_->for_unicode_;
  return search(end + (unicode ? first_character(subject_.substr(end)).size : 1));
}

// PCRE2's own tolerance of invalid UTF-8 lets nothing match it, which would silently cut captures short.
void Matcher::choose_program() {
  const Census census = take_census(subject_);
  const bool unicode = census.multibyte ? pattern_->for_unicode_.code != nullptr : !pattern_->for_bytes_.code;
  program_ = unicode ? &pattern_->for_unicode_ : &pattern_->for_bytes_;
  searched_ = subject_.data();
  if (!unicode || !census.invalid) return;
  valid_copy_.resize(std::max(valid_copy_.size(), subject_.size() + kPadding));
  copy_as_valid(subject_, valid_copy_.data());
  searched_ = valid_copy_.data();
}

bool Matcher::search(size_t from) {
  if (pattern_->is_literal()) {
    offsets_[0] = find_literal(subject_, pattern_->literal_, from);
    offsets_[1] = offsets_[0] + pattern_->literal_.size();
    return offsets_[0] != std::string_view::npos;
  }
  const auto match = program_->compiled ? pcre2_jit_match : pcre2_match;
  for (;;) {
    const int result = match(program_->code.get(), reinterpret_cast<PCRE2_SPTR>(searched_), subject_.size(),
                             from, PCRE2_NO_UTF_CHECK, data_.get(), context_.get());
    if (result >= PCRE2_ERROR_NOMATCH) return result != PCRE2_ERROR_NOMATCH;
    recover(result);
  }
}

void Matcher::recover(int error) {
  if (error != PCRE2_ERROR_JIT_STACKLIMIT) {
    fail("the pattern ", quote(pattern_->source()), " backtracks too much on ", quote(subject_), " (",
         pcre_message(error), ")");
  }
  const size_t size = std::max(2 * stack_charge_.bytes(), 64 * kKiB);
  pcre2_jit_stack_assign(context_.get(), nullptr, nullptr);
  stack_.reset();
  stack_charge_.resize(0);
  if (size <= stack_charge_.budget().available()) {
    stack_charge_.resize(size);
    stack_.reset(pcre2_jit_stack_create(size, size, nullptr));
  }
  if (!stack_) {
    fail("the pattern ", quote(pattern_->source()), " needs more memory for ", quote(subject_),
         "; try a larger --memory");
  }
  pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
}

}  // namespace tallyho::text
