#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "select/value_list.hpp"
#include "tallyho/query.hpp"
#include "text/fold.hpp"
#include "text/matcher.hpp"
#include "values/quantity.hpp"

namespace tallyho::select {

// The test of --where or --rate: FIELD OP VALUE, or FIELD in LIST. Immutable.
class Condition {
 public:
  // What a thread lends for a test.
  struct Tools {
    text::Matcher& matcher;
    Arena& scratch;  // Cleared at will.
  };

  // Case is ignored if there is a folder. Throws a usage error.
  Condition(std::string_view source, const text::CaseFolder* folder, std::string_view option = "-w");

  const Field& field() const { return field_; }
  const std::optional<text::Pattern>& pattern() const { return pattern_; }

  const std::string& source() const { return source_; }
  // With its option, for a message.
  std::string as_written() const;
  bool is_negated() const { return negated_; }
  bool compares_numbers() const { return test_ == Test::below || test_ == Test::above; }

  // Unless it compares numbers. Throws as a Matcher does.
  bool holds(std::string_view padded, const Tools& tools) const;

  // If it does. `limit` is its own, in the unit of the value.
  const Quantity& limit() const { return limit_; }
  bool holds(Decimal value, Decimal limit) const {
    return value == limit ? or_equal_ : (value < limit) == (test_ == Test::below);
  }

  // What its list holds from malloc.
  size_t memory() const { return list_ ? list_->memory() : 0; }

 private:
  enum class Test { text, status_class, list, pattern, below, above };

  void set_text(std::string_view value);
  bool equals(std::string_view value, Arena& scratch) const;

  const text::CaseFolder* folder_;
  std::string_view option_;
  std::string source_;
  Field field_;
  Test test_ = Test::text;
  bool negated_ = false;
  bool or_equal_ = false;
  std::string text_;
  Quantity limit_;
  std::optional<ValueList> list_;
  std::optional<text::Pattern> pattern_;
};

}  // namespace tallyho::select
