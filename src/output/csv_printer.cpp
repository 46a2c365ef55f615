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

// Spreadsheets pass over leading white space, and some take the full-width signs as well.
bool would_run_as_formula(std::string_view text) {
  if (text.starts_with('\t') || text.starts_with('\r')) return true;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \n")));
  if (text.empty() || text == "-" || is_plain_number(text)) return false;
  constexpr std::u32string_view kSigns = U"=+-@\uFF1D\uFF0B\uFF0D\uFF20";
  return kSigns.find(text::first_character(text).code) != kSigns.npos;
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
        put_text(name);
      }
    }
    out().put('\n');
  }

  void row(const Row& row) override {
    put_numbers(row, ',');
    for (const std::string_view key : row.keys) {
      out().put(',');
      put_text(key);
    }
    out().put('\n');
  }

 private:
  void put_text(std::string_view text) {
    const bool ordinary_start =
        !text.empty() && text[0] >= '.' && text[0] <= '~' && text[0] != '=' && text[0] != '@';
    const bool formula = !ordinary_start && would_run_as_formula(text);
    const auto may_need_quotes = [](auto bytes) { return (bytes <= '\r') | (bytes == ',') | (bytes == '"'); };
    if (!formula && !on_terminal_ && out().put_unless(text, may_need_quotes)) return;

    const std::string_view quote = text.find_first_of(",\"\n\r") == std::string_view::npos ? "" : "\"";
    out().put(quote);
    if (formula) out().put('\'');
    while (!text.empty()) {
      const std::string_view piece = text.substr(0, std::min(text.find('"'), text.size() - 1) + 1);
      if (on_terminal_) {
        put_shown(out(), piece);
      } else {
        out().put(piece);
      }
      if (piece.ends_with('"')) out().put('"');
      text.remove_prefix(piece.size());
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
