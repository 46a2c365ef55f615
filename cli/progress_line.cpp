#include "progress_line.hpp"

#include <unistd.h>

#include <array>
#include <string>
#include <utility>

#include "console.hpp"

namespace tallyho::cli {
namespace {

std::string bytes_text(double bytes) {
  constexpr std::array kUnits{" KiB", " MiB", " GiB", " TiB"};
  size_t unit = 0;
  while ((bytes /= 1024) >= 1000 && unit + 1 < kUnits.size()) ++unit;
  const auto tenths = static_cast<uint64_t>(bytes * 10);
  return std::to_string(tenths / 10) + '.' + std::to_string(tenths % 10) + kUnits[unit];
}

std::string time_text(uint64_t seconds) {
  if (seconds >= 3600) return std::to_string(seconds / 3600) + "h " + std::to_string(seconds / 60 % 60) + 'm';
  return (seconds >= 60 ? std::to_string(seconds / 60) + "m " : "") + std::to_string(seconds % 60) + 's';
}

std::string describe(const Progress& progress, double seconds) {
  constexpr std::array kPhases{"reading", "recounting", "merging", "ordering"};
  std::string text = kPhases[static_cast<size_t>(progress.phase)];
  if (progress.bytes_done == 0 || seconds <= 0) return text;
  const auto done = static_cast<double>(progress.bytes_done);
  const auto total = static_cast<double>(progress.bytes_total);
  const double rate = done / seconds;
  text += ' ' + bytes_text(done);
  if (total < done) return text + ", " + bytes_text(rate) + "/s";
  return text + " of " + bytes_text(total) + " (" + std::to_string(static_cast<int>(100 * done / total)) +
         "%), " + bytes_text(rate) + "/s, " + time_text(static_cast<uint64_t>((total - done) / rate) + 1) +
         " left";
}

}  // namespace

Options ProgressLine::attach(Options options) {
  if (screen_of(STDERR_FILENO).value_or(Screen{}).capable) {
    options.on_progress = [this](const Progress& progress) { update(progress); };
  }
  return options;
}

void ProgressLine::finish() {
  const std::lock_guard lock(mutex_);
  next_draw_ = Clock::time_point::max();
  if (std::exchange(drawn_, false)) write_diagnostic("\r\033[K");
}

void ProgressLine::update(const Progress& progress) {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (progress.phase != latest_.phase || progress.bytes_done < latest_.bytes_done) phase_start_ = now;
  latest_ = progress;
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  const std::optional<Screen> screen = screen_of(STDERR_FILENO);
  const bool in_foreground = tcgetpgrp(STDERR_FILENO) == getpgrp();
  if (!screen || !in_foreground) return;
  if (!std::exchange(drawn_, true)) tidy_on_interrupt(STDERR_FILENO);
  const std::string text = describe(progress, std::chrono::duration<double>(now - phase_start_).count());
  write_diagnostic('\r' + text.substr(0, screen->columns - 1) + "\033[K");
}

}  // namespace tallyho::cli
