#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "tallyho/output.hpp"

namespace tallyho::output {

using Cells = std::vector<std::string>;

inline const Header kOneKey{.numbers = {"count"}, .keys = {"key"}};

// Each row's count is the number in the column named "count".
inline std::string print(const Printing& printing, const Header& header, const std::vector<Cells>& rows) {
  std::string text;
  const auto printer = make_printer(printing, [&](std::string_view piece) { text += piece; });
  printer->begin(header);
  for (const Cells& row : rows) {
    const std::vector<std::string_view> cells(row.begin(), row.end());
    printer->row({std::stoull(row[header.compared ? 1 : 0]), std::span(cells).first(header.numbers.size()),
                  std::span(cells).subspan(header.numbers.size())});
  }
  printer->end();
  return text;
}

inline Cells lines_of(const std::string& text) {
  Cells lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

}  // namespace tallyho::output
