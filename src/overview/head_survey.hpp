#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/layout.hpp"
#include "memory/budget.hpp"

namespace tallyho::overviews {

// What the first records of an input tell about its fields.
class HeadSurvey {
 public:
  struct Sample {
    size_t records = 0;
    std::vector<std::string> values;  // Of those that have one. Long ones are cut.
  };

  struct Times {
    bool found = false;
    std::string doubt;  // Why they cannot be read, if they are ambiguous.
  };

  // All must outlive it. `listed` is the input's listing_layout().
  HeadSurvey(const Query& given, std::string_view name, const formats::Head& head,
             const formats::Layout& listed, Budget& budget);

  std::vector<Sample> sample(std::span<const Field> fields) const;
  char decimal_mark(std::span<const Field> fields) const;
  // How a field spells its times, if it holds times.
  std::optional<TimeStyle> time_style(const Field& field, const Sample& sample) const;
  // What --every would find with this --time, which may be empty.
  Times times_in(const Field& time) const;

 private:
  const Query& given_;
  std::string_view name_;
  formats::Head head_;
  const formats::Layout& listed_;
  Budget& budget_;
};

// As --distinct has it.
inline bool stands_for_no_value(std::string_view text) { return text.empty() || text == "-"; }

}  // namespace tallyho::overviews
