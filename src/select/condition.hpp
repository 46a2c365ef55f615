#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tallyho/query.hpp"
#include "text/fold.hpp"
#include "text/matcher.hpp"
#include "values/decimal.hpp"

namespace tallyho::select {

// One --where filter: FIELD OP VALUE. Immutable.
class Condition {
 public:
  // What a thread lends for a test.
  struct Tools {
    text::Matcher& matcher;
    Arena& scratch;     // Cleared at will.
    char decimal_mark;  // As read_number() takes it.
  };

  // Case is ignored if there is a folder. Throws a usage error.
  Condition(std::string_view source, const text::CaseFolder* folder);

  const Field& field() const { return field_; }
  const std::optional<text::Pattern>& pattern() const { return pattern_; }

  // Throws as a Matcher does.
  bool holds(std::string_view padded, const Tools& tools) const;

 private:
  enum class Test { text, status_class, pattern, below, above };

  void set_text(std::string_view value);
  bool equals(std::string_view value, Arena& scratch) const;
  bool in_order(std::string_view value, char decimal_mark) const;

  const text::CaseFolder* folder_;
  Field field_;
  Test test_ = Test::text;
  bool negated_ = false;
  bool or_equal_ = false;
  std::string text_;
  Decimal number_ = 0;
  std::optional<text::Pattern> pattern_;
};

}  // namespace tallyho::select
