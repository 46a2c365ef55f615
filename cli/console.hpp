// Standard output, standard error and signals.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "tallyho/output.hpp"

namespace tallyho::cli {

// Makes a closed pipe end the process with 0, and a file-size limit an error like any other.
void handle_signals();

// From now on, a signal that ends the process first takes back what drawing on this terminal has changed.
void tidy_on_interrupt(int descriptor);

// Throws an Error if the write fails.
void write_output(std::string_view text);
// Some file systems report a failed write only here.
void close_output();

// Failures are ignored, since there is nowhere to report them.
void write_diagnostic(std::string_view text);
// One line on standard error, safe to show whatever input it quotes.
void report(std::string_view message);

struct Screen {
  size_t columns = 0;
  size_t rows = 0;
  bool capable = false;  // It understands control sequences.
};

// Nothing where the descriptor is not a terminal.
std::optional<Screen> screen_of(int descriptor);
// Of standard output.
std::optional<Terminal> output_terminal();

}  // namespace tallyho::cli
