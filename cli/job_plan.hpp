// What a driver must know to spread a command over machines, so that it needs no copy of the flags.
#pragma once

#include <string>

#include "command.hpp"

namespace tallyho::cli {

// Lists facts as NAME=VALUE, each ended by a NUL, since arguments may hold any other byte:
//
//   document           the text to print in place of a job
//   option             an argument that every step takes
//   input, baseline    a path, in the order given
//   save               where the whole aggregate goes, in place of rows
//   trait              all, fields, stats, or takes-saved-query
//
// Throws an Error for a command that is wrong whatever its input, or that only one process can run.
std::string describe_job(const Command& command);

}  // namespace tallyho::cli
