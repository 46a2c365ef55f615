#include "keywords.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "documents.hpp"
#include "wording.hpp"

namespace tallyho::cli {
namespace {

// What these do for the command, a program does with the result, or has no use for.
constexpr auto kCommandSections =
    std::to_array<std::string_view>({"Output", "Jobs on many machines", "Help"});

// By the word for a flag's argument. python/tallyho/_keywords.py defines the types.
constexpr auto kPythonTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"", "bool"},
    {"N", "int"},
    {"FIELD", "types.Fields"},
    {"FIELDS", "types.Fields"},
    {"FILE", "types.Sources"},
    {"DIR", "types.Path"},
    {"SIZE", "int | str"},
    {"SPAN", "types.Span"},
    {"TIME", "types.Time"},
});

// Such as --fields, which has the command do something else than count.
bool is_switch_of_command(const Flag& flag) {
  if (!flag.value.empty()) return false;
  Command command;
  flag.apply(command, {});
  return command.query == Query{};
}

std::string_view python_type(const Flag& flag) {
  for (const auto& [word, type] : kPythonTypes) {
    if (flag.value == word) return type;
  }
  return words_of(flag.value).size() == 2 ? "types.Pairs" : "types.Texts";
}

}  // namespace

std::vector<Keyword> python_keywords() {
  std::vector<Keyword> keywords;
  std::string_view section;
  for (const Flag& flag : flags()) {
    if (!flag.section.empty()) section = flag.section;
    if (std::ranges::contains(kCommandSections, section) || is_switch_of_command(flag)) continue;
    if (flag.letter == 'n') keywords.push_back({"n", &flag});  // As in most_common(n).
    std::ranges::replace(keywords.emplace_back(flag.name, &flag).name, '-', '_');
  }
  return keywords;
}

std::string python_stub() {
  std::string text =
      "# Written by `tallyho --generate python`.\n\n"
      "from typing import TypedDict\n\n"
      "from . import _keywords as types\n\n"
      "class Options(TypedDict, total=False):\n";
  for (const auto& [name, flag] : python_keywords()) {
    text.append("    ").append(name).append(": ").append(python_type(*flag)).append(" | None\n");
  }
  return text;
}

}  // namespace tallyho::cli
