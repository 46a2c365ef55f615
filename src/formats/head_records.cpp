#include "formats/head_records.hpp"

#include <algorithm>

#include "batch/column_batch.hpp"
#include "formats/recognize.hpp"

namespace tallyho::formats {

void visit_records(const Layout& layout, const Head& head, size_t columns, Budget& budget,
                   const std::function<bool(const RecordBatch&, size_t)>& visit) {
  std::string_view text = head.text.substr(std::min(layout.header_size, head.text.size()));
  const std::unique_ptr<input::Cutter> cutter = layout.cutter();
  const std::unique_ptr<Parser> parser = layout.parser();
  parser->start_chunk(cutter->context());
  // A quoted cell may go on behind the head's last line.
  const size_t cut = cutter->cut(text);
  if (!head.whole() || !cutter->unfinished().empty()) text = text.substr(0, cut == text.npos ? 0 : cut);

  const TextColumns values(budget, columns);
  RecordBatch batch{.columns = values.all()};
  for (Arena scratch(budget); !text.empty(); scratch.clear()) {
    parser->split(text, batch);
    parser->parse(batch, scratch);
    for (size_t row = 0; row < batch.size; ++row) {
      if (batch.verdicts[row] == Verdict::parsed && !visit(batch, row)) return;
    }
  }
}

void visit_values(std::span<const FieldRef> fields, const Reading& reading, const Layout& listed,
                  std::string_view name, const Head& head, Budget& budget,
                  const std::function<void(size_t, std::string_view)>& visit) {
  constexpr size_t kAtOnce = 12;  // Their columns must fit the least budget.
  Request request{.reading = reading, .needs_time = true, .most_names = 0};
  // Recognition depends on the fields that are asked for.
  request.reading.format = listed.type->format();
  for (size_t first = 0; first < fields.size(); first += kAtOnce) {
    const auto some = fields.subspan(first, std::min(kAtOnce, fields.size() - first));
    request.fields.assign(some.begin(), some.end());
    visit_records(*recognize(request, name, head.text, head.end), head, some.size(), budget,
                  [&](const RecordBatch& batch, size_t row) {
                    for (size_t i = 0; i < some.size(); ++i) visit(first + i, batch.columns[i][row]);
                    return true;
                  });
  }
}

void visit_columns(const Layout& listed, const Head& head, Budget& budget,
                   const std::function<void(size_t, std::string_view)>& visit) {
  if (listed.names.empty()) return;
  visit_records(listed, head, 0, budget, [&](const RecordBatch& batch, size_t row) {
    size_t column = 0;
    listed.visit_cells(batch.records[row], [&](std::string_view value) {
      visit(column, value);
      return ++column < listed.names.size();
    });
    return true;
  });
}

}  // namespace tallyho::formats
