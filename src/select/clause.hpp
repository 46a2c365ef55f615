// The text of a --where filter: its parts, and the slips that people make in it.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tallyho::select {

constexpr std::string_view kIn = "in";
constexpr std::string_view kNotIn = "not in";

struct Clause {
  std::string_view field;
  std::string_view op;
  std::string_view value;

  bool has_list() const { return op == kIn || op == kNotIn; }
};

// The parts keep the spaces between them. Throws a usage error.
Clause split_clause(std::string_view source);

// The end of a message about a filter that did nothing useful: "; " and what its writer probably meant, or
// nothing. The samples are values of its field.
std::string likely_slip(std::string_view source, std::span<const std::string> samples);
std::string likely_slip_in_pattern(std::string_view pattern);

}  // namespace tallyho::select
