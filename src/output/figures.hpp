// Numbers for people.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "output/writer.hpp"

namespace tallyho::output {

// An exact decimal, cut before its point so that points can be aligned.
struct Figure {
  std::string whole;  // With its sign, and commas between thousands. "-" where there is no value.
  std::string_view fraction;

  size_t whole_width() const;
};

Figure figure_of(std::string_view decimal, bool plus_sign = false);
// The same, but a duration, a size or a rate is written in its unit, all in `whole`. `unit` is one of
// Header::units.
Figure figure_in(std::string_view unit, std::string_view decimal, bool plus_sign = false);
std::string with_commas(uint64_t number);

// Close enough to draw; 0 where there is no value.
double approximate(std::string_view decimal);

// "12.5%". Rounding never gives 0.0% or 100.0%; those are exact.
constexpr size_t kShareWidth = 6;
std::string share_text(uint64_t part, uint64_t total);

// "+35%", "-8%", "new" or "gone".
constexpr size_t kTrendWidth = 6;
std::string trend_text(double now, double before);

// Draws values other than 0 as bars from zero: to the right, or to the left for those below it.
class BarScale {
 public:
  void include(double value);
  double lowest() const { return lowest_; }
  // Never 0.
  double span() const { return highest_ == lowest_ ? 1 : highest_ - lowest_; }
  // Returns the columns that it took of `width`. A value beyond the scale ends in an arrow.
  size_t draw(Writer& out, double value, size_t width) const;

 private:
  double lowest_ = 0;
  double highest_ = 0;
};

}  // namespace tallyho::output
