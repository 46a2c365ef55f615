// Results as text.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tallyho/run.hpp"

namespace tallyho {

enum class Form { table, tsv, csv, json, markdown, uniq, html };

// Where the text goes to a terminal, no form lets a key control it, and the table fits its width.
struct Terminal {
  size_t columns = 80;
  bool color = false;
};

struct Printing {
  Form form = Form::tsv;
  std::optional<Terminal> terminal;
  // A table sizes its columns and bars from as many rows as fit in these bytes.
  size_t lookahead = size_t{16} << 10;
};

// Receives the text in pieces. What it throws ends the run.
using Write = std::function<void(std::string_view)>;

// A sink that streams any number of results, each complete when its end() returns.
TALLYHO_API std::unique_ptr<RowSink> make_printer(const Printing& printing, Write write);

// Lists a format's fields for people.
TALLYHO_API void print_fields(const FieldList& list, const Printing& printing, Write write);

// The text, with control characters and invalid UTF-8 spelled out, so that it is safe to show.
TALLYHO_API std::string printable(std::string_view text);

}  // namespace tallyho
