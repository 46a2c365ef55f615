#include <algorithm>
#include <charconv>

#include "output/glyphs.hpp"
#include "output/printers.hpp"
#include "text/utf8.hpp"

namespace tallyho::output {
namespace {

bool is_plain_number(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  return text.find_first_of(".0123456789") == 0 &&
         std::from_chars(text.begin(), text.end(), number).ptr == text.end();
}

// Some spreadsheets take the full-width signs as well.
bool starts_with_sign(std::string_view text) {
  constexpr std::u32string_view kSigns = U"=+-@\uFF1D\uFF0B\uFF0D\uFF20";
  return !text.empty() && kSigns.contains(text::first_character(text).code);
}

bool is_formula(std::string_view text) {
  return starts_with_sign(text) && text != "-" && !is_plain_number(text);
}

std::string_view without_leading(std::string_view bytes, std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(bytes)));
}

// Spreadsheets pass over leading white space.
bool would_run_as_formula(std::string_view text) {
  return text.starts_with('\t') || text.starts_with('\r') || is_formula(without_leading(" \n", text));
}

// A spreadsheet that splits at ';' or a tab meets our quotes in the middle of a cell, where they mean
// nothing. So it starts a cell after each of these.
bool may_end_a_cell(char byte) { return byte == ';' || byte == '\t' || byte == '\n' || byte == '\r'; }

// Of the cell that `rest` starts behind this separator. It may run on into the next column.
bool would_run_behind(char separator, std::string_view rest, bool ends_row) {
  const size_t end = rest.find(separator);
  const std::string_view cell = without_leading(" \t\"", rest.substr(0, end));
  return end != rest.npos || ends_row ? is_formula(cell) : starts_with_sign(cell);
}

class CsvPrinter final : public StreamPrinter {
 public:
  CsvPrinter(const Printing& printing, Write write)
      : StreamPrinter(std::move(write)), on_terminal_(printing.terminal.has_value()) {}

  void begin(const Header& header) override {
    const char* separator = "";
    for (const auto* names : {&header.numbers, &header.keys}) {
      for (const std::string& name : *names) {
        out().put(std::exchange(separator, ","));
        put_text(name, false);
      }
    }
    out().put('\n');
  }

  void row(const Row& row) override {
    put_numbers(row, ',');
    for (const std::string_view& key : row.keys) {
      out().put(',');
      put_text(key, &key == &row.keys.back());
    }
    out().put('\n');
  }

 private:
  // A semicolon does harm only together with a sign.
  bool put_if_harmless(std::string_view text) {
    const auto awkward = [](auto bytes) { return (bytes <= '\r') | (bytes == ',') | (bytes == '"'); };
    const auto or_semicolon = [&](auto bytes) { return awkward(bytes) | (bytes == ';'); };
    const auto or_sign = [&](auto bytes) {
      return awkward(bytes) | (bytes == '=') | (bytes == '+') | (bytes == '-') | (bytes == '@') |
             (bytes > '~');
    };
    return out().put_unless(text, or_semicolon) || out().put_unless(text, or_sign);
  }

  void put_text(std::string_view text, bool ends_row) {
    const bool ordinary_start =
        !text.empty() && text[0] >= '.' && text[0] <= '~' && text[0] != '=' && text[0] != '@';
    const bool formula = !ordinary_start && would_run_as_formula(text);
    if (!formula && !on_terminal_ && put_if_harmless(text)) return;

    const auto needs_quotes = [](char byte) {
      return byte == ',' || byte == '"' || byte == '\n' || byte == '\r';
    };
    const std::string_view quote = std::ranges::any_of(text, needs_quotes) ? "\"" : "";
    out().put(quote);
    if (formula) out().put('\'');
    while (!text.empty()) {
      const auto* const last = std::find_if(text.begin(), text.end() - 1,
                                            [](char byte) { return byte == '"' || may_end_a_cell(byte); });
      const std::string_view piece(text.begin(), last + 1);
      if (on_terminal_) {
        put_shown(out(), piece);
      } else {
        out().put(piece);
      }
      text.remove_prefix(piece.size());
      if (*last == '"') out().put('"');
      if (may_end_a_cell(*last) && would_run_behind(*last, text, ends_row)) out().put('\'');
    }
    out().put(quote);
  }

  bool on_terminal_;
};

}  // namespace

std::unique_ptr<RowSink> make_csv_printer(const Printing& printing, Write write) {
  return std::make_unique<CsvPrinter>(printing, std::move(write));
}

}  // namespace tallyho::output
