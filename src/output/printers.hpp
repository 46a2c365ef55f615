#pragma once

#include <memory>

#include "output/writer.hpp"
#include "tallyho/output.hpp"

namespace tallyho::output {

// A form that writes each row as it comes.
class StreamPrinter : public RowSink {
 public:
  explicit StreamPrinter(Write write) : out_(std::move(write), 16 * kKiB) {}

  void end() override { out_.flush(); }

 protected:
  Writer& out() { return out_; }

  void put_numbers(const Row& row, char separator) {
    out_.put(row.numbers[0]);
    for (const std::string_view number : row.numbers.subspan(1)) {
      out_.put(separator);
      out_.put(number);
    }
  }

 private:
  Writer out_;
};

std::unique_ptr<RowSink> make_plain_printer(const Printing& printing, Write write);  // tsv and uniq
std::unique_ptr<RowSink> make_csv_printer(const Printing& printing, Write write);
std::unique_ptr<RowSink> make_json_printer(Write write);
std::unique_ptr<RowSink> make_html_printer(Write write);
std::unique_ptr<RowSink> make_table_printer(const Printing& printing, Write write);  // and markdown

}  // namespace tallyho::output
