#include "rows.hpp"

#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <charconv>

namespace tallyho::python {
namespace {

nb::list column_values(const Rows& rows, size_t column) {
  const TextColumn& texts = rows.columns.at(column);
  const bool is_key = rows.is_key(column);
  const bool is_text = rows.holds_text(column);
  const bool counts = !is_text && rows.holds_counts(column);
  const nb::object decimal = nb::module_::import_("decimal").attr("Decimal");
  nb::list values;
  for (size_t row = 0; row < rows.size(); ++row) {
    const std::string_view text = texts[row];
    if (text.empty() && !is_key) {
      values.append(nb::none());
    } else if (is_text) {
      values.append(to_str(text));
    } else if (int64_t count = 0; counts) {
      std::from_chars(text.begin(), text.end(), count);
      values.append(count);
    } else {
      values.append(decimal(to_str(text)));
    }
  }
  return values;
}

// `arguments` choose the form. With a width, it is what a terminal so wide would show.
nb::str print_rows(const Rows& rows, const nb::list& arguments, size_t most_rows, size_t width) {
  Printing printing{.form = parse_arguments(arguments).form.value(), .lookahead = size_t{4} << 20};
  if (width != 0) printing.terminal = {.columns = width};
  std::string text;
  const std::unique_ptr<RowSink> printer =
      make_printer(printing, [&](std::string_view more) { text += more; });
  std::vector<std::string_view> cells(rows.columns.size());
  const size_t numbers = rows.header.numbers.size();
  printer->begin(rows.header);
  for (size_t row = 0; row < std::min(rows.size(), most_rows); ++row) {
    for (size_t column = 0; column < cells.size(); ++column) cells[column] = rows.columns[column][row];
    printer->row({rows.counts[row], std::span(cells).first(numbers), std::span(cells).subspan(numbers)});
  }
  printer->end();
  return to_str(text);
}

nb::list for_each_column(const Rows& rows, const auto& text_of) {
  nb::list texts;
  for (size_t column = 0; column < rows.columns.size(); ++column) texts.append(to_str(text_of(column)));
  return texts;
}

}  // namespace

void Rows::begin(const Header& its_header) {
  header = its_header;
  columns.resize(header.numbers.size() + header.keys.size());
}

void Rows::row(const Row& row) {
  counts.push_back(row.count);
  auto column = columns.begin();
  for (const std::span<const std::string_view> cells : {row.numbers, row.keys}) {
    for (const std::string_view cell : cells) {
      column->offsets.push_back(std::ssize(column->bytes += cell));
      ++column;
    }
  }
}

const std::string& Rows::name(size_t column) const {
  return is_key(column) ? header.keys[column - header.numbers.size()] : header.numbers[column];
}

// The columns of a comparison are all of one kind, which that in the middle names.
bool Rows::holds_counts(size_t column) const {
  const std::string& kind = name(header.compared && column < 3 ? 1 : column);
  return (kind == "count" || kind.starts_with("distinct_")) && !columns[column].bytes.contains('.');
}

void bind_rows(nb::module_& module) {
  nb::class_<Rows>(module, "Rows")
      .def("__len__", &Rows::size)
      .def("names",
           [](const Rows& rows) { return for_each_column(rows, [&](size_t i) { return rows.name(i); }); })
      .def("units",
           [](const Rows& rows) {
             return for_each_column(rows,
                                    [&](size_t i) { return rows.is_key(i) ? "" : rows.header.units[i]; });
           })
      .def("total", [](const Rows& rows) { return rows.header.total; })
      .def("values", column_values)
      .def("print", print_rows)
      .def("export", export_stream);
}

}  // namespace tallyho::python
