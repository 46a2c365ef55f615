#include "console.hpp"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string>

namespace tallyho::cli {
namespace {

// Safe in a signal handler. Leaves errno set where it fails.
bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

void on_signal(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

template <int kDescriptor>
void tidy_and_die(int signal) {
  write_all(kDescriptor, "\033[m\033[?7h\r\033[K");  // Plain text, wrapping, and an empty line.
  on_signal(signal, SIG_DFL);
  raise(signal);
}

[[noreturn]] void fail_to_write() {
  if (errno == EPIPE) _exit(0);
  throw Error(Error::Kind::failure, std::string("cannot write standard output: ") + std::strerror(errno));
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

void handle_signals() {
  on_signal(SIGXFSZ, SIG_IGN);
  on_signal(SIGPIPE, [](int /*signal*/) { _exit(0); });
}

void tidy_on_interrupt(int descriptor) {
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT}) {
    struct sigaction inherited{};
    sigaction(signal, nullptr, &inherited);
    if (inherited.sa_handler == SIG_IGN) continue;
    on_signal(signal,
              descriptor == STDOUT_FILENO ? tidy_and_die<STDOUT_FILENO> : tidy_and_die<STDERR_FILENO>);
  }
}

void write_output(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) fail_to_write();
}

void close_output() {
  if (close(STDOUT_FILENO) != 0 && errno != EBADF) fail_to_write();
}

void write_diagnostic(std::string_view text) {
  on_signal(SIGPIPE, SIG_IGN);  // A closed standard error must not turn a failure into success.
  write_all(STDERR_FILENO, text);
  handle_signals();
}

void report(std::string_view message) { write_diagnostic("tallyho: " + printable(message) + '\n'); }

std::optional<Screen> screen_of(int descriptor) {
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return std::nullopt;
  if (size.ws_col == 0 || size.ws_row == 0) size = {.ws_row = 24, .ws_col = 80};
  return Screen{size.ws_col, size.ws_row, environment("TERM") != "dumb"};
}

std::optional<Terminal> output_terminal() {
  const std::optional<Screen> screen = screen_of(STDOUT_FILENO);
  if (!screen) return std::nullopt;
  return Terminal{screen->columns, screen->capable && environment("NO_COLOR").empty()};
}

}  // namespace tallyho::cli
