// What the parts of the extension module share.
#pragma once

#include <nanobind/nanobind.h>

#include <string_view>

#include "command.hpp"

namespace tallyho::python {

namespace nb = nanobind;

// Parses a list of bytes as a command line. Without a path in it, there is no input.
cli::Command parse_arguments(const nb::list& arguments);

// `errors` names Python's handler for invalid UTF-8.
nb::str to_str(std::string_view text, const char* errors = "surrogateescape");

inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

void bind_counter(nb::module_& module);
void bind_rows(nb::module_& module);
void bind_run(nb::module_& module);

}  // namespace tallyho::python
