#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "overview/topic.hpp"
#include "tallyho/overview.hpp"
#include "values/quantity.hpp"
#include "values/time.hpp"

namespace tallyho::overviews {

// The least and the greatest of a field's numbers or times. It reads each different value once.
class ValueRange {
 public:
  explicit ValueRange(const Topic& topic) : topic_(topic) {}

  void add(std::string_view padded, uint64_t count);
  // "min" and "max", if most of the values are of one kind.
  std::vector<Overview::Fact> facts() const;

 private:
  using End = std::pair<Decimal, std::string>;  // With its text.

  struct Range {
    uint64_t count = 0;
    End least;
    End greatest;
  };

  void widen(QuantityKind kind, Decimal value, std::string_view text, uint64_t count);

  const Topic& topic_;
  std::unique_ptr<TimeReader> times_;
  std::map<QuantityKind, Range> ranges_;
  uint64_t count_ = 0;
};

}  // namespace tallyho::overviews
