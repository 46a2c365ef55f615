#include "select/condition.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "select/clause.hpp"
#include "select/fields.hpp"
#include "values/scanner.hpp"

namespace tallyho::select {
namespace {

std::string_view without_leading_spaces(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(' '), text.size()));
}

Quantity parse_limit(std::string_view source, std::string_view op, std::string_view value) {
  const std::string_view text = trim_spaces(value);
  if (const std::optional<Decimal> number = parse_decimal(text)) return {{*number, Number::Status::number}};
  Quantity limit = read_quantity(text, 0);
  if (limit.kind == kUnclear) {
    fail_usage("bad filter ", quote(source), ": ", quote(text),
               " may count in 1000s or 1024s; write the number out, or a unit such as MB or MiB");
  }
  // 5m means here what it does to --since, whereas 10:00:00 is more likely a time.
  if (limit.kind == kPerhapsDuration && limit.unit != nullptr) limit.kind = kDuration;
  if (limit.number.status != Number::Status::number || limit.kind == kPlain ||
      limit.kind == kPerhapsDuration) {
    fail_usage("bad filter ", quote(source), ": expected a number after ", op, ", not ", quote(value),
               likely_slip(source, {}));
  }
  return limit;
}

}  // namespace

Condition::Condition(std::string_view source, const text::CaseFolder* folder, std::string_view option)
    : folder_(folder), option_(option), source_(source) {
  const Clause clause = split_clause(source);
  const auto& [field, op, value] = clause;
  field_ = trim_spaces(field);
  negated_ = op.starts_with('!') || op == kNotIn;
  if (clause.has_list()) {
    test_ = Test::list;
    list_.emplace(trim_spaces(value), folder);
  } else if (op.ends_with('~')) {
    test_ = Test::pattern;
    // A pattern may begin with a space, unless spaces set the operator apart.
    pattern_.emplace(field.ends_with(' ') ? without_leading_spaces(value) : value, folder != nullptr);
  } else if (op.starts_with('<') || op.starts_with('>')) {
    test_ = op.starts_with('<') ? Test::below : Test::above;
    or_equal_ = op.ends_with('=');
    limit_ = parse_limit(source, op, value);
  } else {
    set_text(trim_spaces(value));
  }
}

std::string Condition::as_written() const { return concat(option_, ' ', quote(source_)); }

void Condition::set_text(std::string_view value) {
  text_ = folded_copy(value, folder_);
  if (is_status_class(value)) test_ = Test::status_class;
}

bool Condition::holds(std::string_view padded, const Tools& tools) const {
  switch (test_) {
    case Test::text: return equals(padded, tools.scratch) != negated_;
    case Test::status_class:
      return ((padded.size() == 3) & (*padded.data() == text_[0]) & is_digit(padded.data()[1]) &
              is_digit(padded.data()[2])) != negated_;
    case Test::list: return list_->contains(padded, tools.scratch) != negated_;
    default: return tools.matcher.find(*pattern_, padded) != negated_;
  }
}

// Quotes around the filter's value may be meant as quoting, or as the quotes that awk leaves in a field.
bool Condition::equals(std::string_view value, Arena& scratch) const {
  if (folder_ != nullptr && value.size() <= text::CaseFolder::kGrowth * text_.size()) {
    scratch.clear();
    value = folder_->fold(value, scratch);
  }
  return value == text_ || value == unquoted(text_);
}

}  // namespace tallyho::select
