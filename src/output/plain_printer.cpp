// tsv and uniq: keys as they came, but for what would break a row apart.
#include "output/glyphs.hpp"
#include "output/printers.hpp"

namespace tallyho::output {
namespace {

class PlainPrinter final : public StreamPrinter {
 public:
  PlainPrinter(const Printing& printing, Write write)
      : StreamPrinter(std::move(write)),
        uniq_(printing.form == Form::uniq),
        on_terminal_(printing.terminal.has_value()) {}

  void row(const Row& row) override {
    constexpr size_t kUniqWidth = 7;
    const char separator = uniq_ ? ' ' : '\t';
    if (uniq_) out().put_spaces(kUniqWidth - std::min(kUniqWidth, row.numbers[0].size()));
    put_numbers(row, separator);
    for (const std::string_view key : row.keys) {
      out().put(separator);
      put_key(key, !uniq_ && row.keys.size() > 1);
    }
    out().put('\n');
  }

 private:
  void put_key(std::string_view key, bool escape_tabs) {
    if (on_terminal_) {
      put_shown(out(), key);
      return;
    }
    if (out().put_unless(key, [](auto bytes) { return bytes <= '\r'; })) return;
    for (const char& byte : key) {
      if (byte == '\n' || byte == '\r' || (byte == '\t' && escape_tabs)) {
        put_shown(out(), {&byte, 1});
      } else {
        out().put(byte);
      }
    }
  }

  bool uniq_;
  bool on_terminal_;
};

}  // namespace

std::unique_ptr<RowSink> make_plain_printer(const Printing& printing, Write write) {
  return std::make_unique<PlainPrinter>(printing, std::move(write));
}

}  // namespace tallyho::output
