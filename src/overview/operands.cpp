#include "overview/operands.hpp"

#include <set>

#include "base/fail.hpp"
#include "overview/command_line.hpp"

namespace tallyho::overviews {
namespace {

std::string operand_for(const Input& input) {
  const bool looks_like_option = input.path.size() > 1 && input.path[0] == '-';
  return concat(input.name.empty() ? "" : " --name " + shell_word(input.name), ' ',
                shell_word(looks_like_option ? "./" + input.path : input.path));
}

std::string as_literal_pattern(std::string_view text) {
  std::string pattern;
  for (const char byte : text) {
    pattern += concat(std::string_view(R"(\^$.|?*+()[{)").contains(byte) ? "\\" : "", byte);
  }
  return pattern;
}

}  // namespace

std::string operands_for(const InputList& inputs) {
  std::string words;
  for (const Input& input : inputs) words += operand_for(input);
  return words == " -" ? "" : words;
}

std::string operands_for(const Section& section, const input::Sources& sources) {
  std::set<size_t> indexes;
  std::string names;
  bool has_members = false;
  for (const auto& [order, name] : section.files) {
    indexes.insert(order.first);
    names += concat(names.empty() ? "" : "|", as_literal_pattern(name));
    has_members |= order.first != order.second;
  }
  // Only a filter can pick out the members of an archive.
  std::string words = has_members ? " -w " + shell_word(concat("@file~^(", names, ")$")) : "";
  for (const size_t index : indexes) words += operand_for(sources[index]);
  return words;
}

}  // namespace tallyho::overviews
