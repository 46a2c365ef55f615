#include "output/printers.hpp"

namespace tallyho {

std::unique_ptr<RowSink> make_printer(const Printing& printing, Write write) {
  switch (printing.form) {
    case Form::csv: return output::make_csv_printer(printing, std::move(write));
    case Form::json: return output::make_json_printer(std::move(write));
    default: return output::make_plain_printer(printing, std::move(write));
  }
}

}  // namespace tallyho
