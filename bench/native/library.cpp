// Runs a query as another program would: through the shared library, with none of the command's tuning of
// its process. It borrows the command's parser so that it takes the same options.
#include <cstdio>
#include <exception>
#include <string_view>

#include "command.hpp"

int main(int argc, char** argv) try {
  const auto command = tallyho::cli::parse_command({argv, static_cast<size_t>(argc)});
  const auto printer = tallyho::make_printer({.form = tallyho::Form::tsv}, [](std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
  });
  tallyho::run(command.query, command.inputs, *printer, command.options);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tallyho-library: %s\n", error.what());
  return 1;
}
