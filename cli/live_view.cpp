#include "live_view.hpp"

#include <unistd.h>

#include <algorithm>

namespace tallyho::cli {
namespace {

// One for the cursor, and one to say what did not fit.
constexpr size_t kSpareRows = 2;

}  // namespace

LiveView::LiveView(const Printing& printing)
    : printing_(printing),
      screen_(screen_of(STDOUT_FILENO).value_or(Screen{})),
      redraws_(printing.form == Form::table && screen_.capable) {
  if (redraws_) tidy_on_interrupt(STDOUT_FILENO);
}

void LiveView::begin(const Header& header) {
  if (printer_ && !redraws_) write_output("\n");
  printer_.reset();
  printing_.terminal = output_terminal();  // It may have been resized.
  screen_ = screen_of(STDOUT_FILENO).value_or(screen_);
  frame_.clear();
  lines_ = 0;
  printer_ = make_printer(printing_,
                          [this](std::string_view text) { redraws_ ? gather(text) : write_output(text); });
  printer_->begin(header);
}

void LiveView::end() {
  printer_->end();
  const size_t hidden = lines_ - static_cast<size_t>(std::ranges::count(frame_, '\n'));
  if (hidden > 0) {
    frame_ += "\u2026 " + std::to_string(hidden) + (hidden == 1 ? " more line\n" : " more lines\n");
  }
  if (frame_ != shown_) erase_and_draw(frame_);
}

void LiveView::note(std::string_view message) {
  if (redraws_) erase_and_draw("");
  report(message);
  if (redraws_) erase_and_draw(frame_);
}

void LiveView::gather(std::string_view text) {
  for (const char byte : text) {
    if (lines_ + kSpareRows < screen_.rows) frame_ += byte;
    if (byte == '\n') ++lines_;
  }
}

// Wrapping is off meanwhile, so that each line takes one row and the way back up is known.
void LiveView::erase_and_draw(std::string_view frame) {
  const auto rows = std::ranges::count(shown_, '\n');
  shown_ = frame;
  const std::string up = rows > 0 ? "\033[" + std::to_string(rows) + 'A' : "";
  write_output('\r' + up + "\033[J\033[?7l" + shown_ + "\033[?7h");
}

}  // namespace tallyho::cli
