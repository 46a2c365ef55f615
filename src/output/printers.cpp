#include "output/printers.hpp"

namespace tallyho {

std::unique_ptr<RowSink> make_printer(const Printing& printing, Write write) {
  switch (printing.form) {
    case Form::csv: return output::make_csv_printer(printing, std::move(write));
    case Form::json: return output::make_json_printer(std::move(write));
    case Form::html: return output::make_html_printer(std::move(write));
    case Form::table:
    case Form::markdown: return output::make_table_printer(printing, std::move(write));
    case Form::tsv:
    case Form::uniq: break;
  }
  return output::make_plain_printer(printing, std::move(write));
}

}  // namespace tallyho
