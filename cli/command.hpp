#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tallyho/output.hpp"
#include "tallyho/run.hpp"
#include "tallyho/saved.hpp"

namespace tallyho::cli {

// What a command line asks for.
struct Command {
  struct Given {
    std::string_view name;
    std::vector<std::string> arguments;
  };

  std::string (*document)() = nullptr;  // Help, say, to print in place of a run.

  Query query;
  Options options;
  InputList inputs;
  Input next_input;  // Gathers --range, --name and --optional until their file comes.
  bool implied_stdin = false;

  std::optional<Form> form;
  Destination destination;
  bool overview = false;
  bool list_fields = false;
  bool stats = false;

  bool plan = false;
  std::vector<Given> given;  // The options that follow --plan.

  bool follow = false;
  std::optional<std::chrono::seconds> window;
  std::optional<std::chrono::seconds> interval;

  Input& add_input(std::string path);
};

// Throws an Error of the kind `usage`.
Command parse_command(std::span<char*> arguments);

}  // namespace tallyho::cli
