#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "console.hpp"
#include "tallyho/output.hpp"

namespace tallyho::cli {

// Shows the results of --follow. A table on a terminal is redrawn in place, so that the last one stays when
// the run ends; anything else is printed again after an empty line.
class LiveView : public RowSink {
 public:
  explicit LiveView(const Printing& printing);

  void begin(const Header& header) override;
  void row(const Row& row) override { printer_->row(row); }
  void end() override;

  // Reports a message above the table.
  void note(std::string_view message);

 private:
  void gather(std::string_view text);
  void erase_and_draw(std::string_view frame);

  Printing printing_;
  Screen screen_;
  bool redraws_;
  std::unique_ptr<RowSink> printer_;
  std::string frame_;  // As many lines of the latest result as fit on the screen.
  size_t lines_ = 0;   // Of the latest result, whether or not they fit.
  std::string shown_;
};

}  // namespace tallyho::cli
