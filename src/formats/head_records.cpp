#include "formats/head_records.hpp"

#include <algorithm>

#include "batch/column_batch.hpp"
#include "formats/json/element_path.hpp"
#include "formats/json/elements.hpp"
#include "formats/recognize.hpp"

namespace tallyho::formats {

void visit_records(const Layout& layout, const Head& head, const Request& request, Budget& budget,
                   const std::function<bool(const RecordBatch&, size_t)>& visit) {
  std::string_view text = head.text.substr(std::min(layout.header_size, head.text.size()));
  const std::unique_ptr<input::Cutter> cutter = layout.cutter();
  const std::unique_ptr<Parser> parser = layout.parser();
  parser->start_chunk(cutter->context());
  // A quoted cell may go on behind the head's last line.
  const size_t cut = cutter->cut(text);
  if (!head.whole() || !cutter->unfinished().empty()) text = text.substr(0, cut == text.npos ? 0 : cut);

  const TextColumns values(budget, request.columns());
  const std::unique_ptr<ElementRows> elements = ElementRows::make(request, layout);
  RecordBatch batch{.columns = values.all()};
  for (Arena scratch(budget); !text.empty(); scratch.clear()) {
    parser->split(text, batch);
    parser->parse(batch, scratch);
    for (size_t row = 0; row < batch.size; ++row) {
      if (batch.verdicts[row] != Verdict::parsed) continue;
      if (elements) elements->start(batch.columns, row);
      for (bool is_first = true; elements ? elements->next(scratch) : is_first; is_first = false) {
        if (elements) elements->put(batch.columns, row);
        if (!visit(batch, row)) return;
      }
    }
  }
}

void visit_values(std::span<const FieldRef> fields, const Reading& reading, const Layout& listed,
                  std::string_view name, const Head& head, Budget& budget,
                  const std::function<void(size_t, std::string_view)>& visit) {
  constexpr size_t kAtOnce = 12;  // Their columns must fit the least budget.
  Request request{.reading = reading, .needs_time = true, .most_names = 0};
  request.needs_records = false;
  // Recognition depends on the fields that are asked for.
  request.reading.format = listed.type->format();
  for (size_t first = 0; first < fields.size(); first += request.fields.size()) {
    const auto some = fields.subspan(first, std::min(kAtOnce, fields.size() - first));
    // A field that goes through an array has other rows than the rest.
    const auto in_array = std::ranges::find_if(some, element_depth, &FieldRef::name);
    request.fields.assign(some.begin(), std::max(in_array, some.begin() + 1));
    const std::unique_ptr<Layout> layout = recognize(request, name, head.text, head.end);
    if (!layout) continue;
    visit_records(*layout, head, request, budget, [&](const RecordBatch& batch, size_t row) {
      for (size_t i = 0; i < batch.columns.size(); ++i) visit(first + i, batch.columns[i][row]);
      return true;
    });
  }
}

void visit_columns(const Layout& listed, const Head& head, Budget& budget,
                   const std::function<void(size_t, std::string_view)>& visit) {
  if (listed.names.empty()) return;
  visit_records(listed, head, {}, budget, [&](const RecordBatch& batch, size_t row) {
    size_t column = 0;
    listed.visit_cells(batch.records[row], [&](std::string_view value) {
      visit(column, value);
      return ++column < listed.names.size();
    });
    return true;
  });
}

}  // namespace tallyho::formats
