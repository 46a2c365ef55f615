#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "output/writer.hpp"

namespace tallyho::output {

// A chart of columns over time. Where there are more rows than a screen has room for, a column stands for the
// largest of several neighbours, so its memory is bounded.
class HtmlChart {
 public:
  // `unit` is one of Header::units.
  HtmlChart(std::string name, std::string unit) : name_(std::move(name)), unit_(std::move(unit)) {}

  void add(std::string_view time, std::string_view decimal);
  void put(Writer& out) const;

 private:
  struct Column {
    double value;
    std::string time;
    std::string decimal;
  };

  void halve();
  std::string value_text(const Column& column) const;

  std::string name_;
  std::string unit_;
  std::vector<Column> columns_;
  size_t rows_ = 0;
  size_t rows_in_a_column_ = 1;
  std::string first_time_;
  std::string last_time_;
};

}  // namespace tallyho::output
