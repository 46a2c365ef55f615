// Reads an input as the engine does: cut into chunks, split into records and parsed.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "formats/json/elements.hpp"
#include "formats/layout.hpp"
#include "support/text.hpp"

namespace tallyho::testing {

// Each record is its values joined by '|', with '~' for a missing one; or "bad". Ignored ones are left out.
struct Records {
  std::vector<std::string> values;
  size_t lines = 0;
  bool unfinished = false;

  bool operator==(const Records&) const = default;
};

inline std::string join_values(std::span<const std::string_view> values) {
  std::string joined;
  for (const std::string_view& value : values) {
    if (&value != values.data()) joined += '|';
    joined += is_missing(value) ? "~" : value;
  }
  return joined;
}

inline std::string join_values(const RecordBatch& batch, size_t row) {
  std::vector<std::string_view> values;
  for (const Column& column : batch.columns) values.push_back(column[row]);
  return join_values(values);
}

inline void parse_chunk(formats::Parser& parser, std::string_view chunk, size_t fields, Records& records,
                        formats::ElementRows* elements = nullptr) {
  Budget budget(64 * kMiB);
  Arena scratch(budget);
  std::vector<Column> columns(fields);
  RecordBatch batch;
  batch.columns = columns;
  const Padded padded(chunk);
  for (std::string_view text = padded.view(); !text.empty(); scratch.clear()) {
    records.lines += parser.split(text, batch);
    parser.parse(batch, scratch);
    for (size_t row = 0; row < batch.size; ++row) {
      if (batch.verdicts[row] == Verdict::ignored) continue;
      if (batch.verdicts[row] == Verdict::bad || elements == nullptr) {
        records.values.push_back(batch.verdicts[row] == Verdict::bad ? "bad" : join_values(batch, row));
        continue;
      }
      for (elements->start(columns, row); elements->next(scratch);) {
        records.values.push_back(join_values(elements->values()));
      }
    }
  }
}

// The cutter sees `piece` bytes at a time, and every cut ends a chunk, which has a parser of its own.
inline Records read_in_pieces(const formats::Layout& layout, size_t fields, std::string_view input,
                              size_t piece, formats::ElementRows* elements = nullptr) {
  const std::string_view text = input.substr(layout.header_size);
  const std::unique_ptr<input::Cutter> cutter = layout.cutter();
  Records records;
  size_t begin = 0;
  input::Context context = cutter->context();
  const auto end_chunk = [&](size_t end) {
    const std::unique_ptr<formats::Parser> parser = layout.parser();
    parser->start_chunk(context);
    std::string chunk(text.substr(begin, end - begin));
    cutter->mend(std::span(chunk.append(kPadding, '\0')).first(end - begin));
    parse_chunk(*parser, std::string_view(chunk).substr(0, end - begin), fields, records, elements);
    // JSON may be cut within a line, which is then counted where it ends.
    if (end != begin && end != text.size() && text[end - 1] != '\n') --records.lines;
    context = cutter->context();
    begin = end;
  };
  for (size_t at = 0; at < text.size(); at += piece) {
    const size_t cut = cutter->cut(Padded(text.substr(at, piece)).view());
    if (cut != std::string_view::npos) end_chunk(at + cut);
  }
  records.unfinished = !cutter->unfinished().empty();
  if (!records.unfinished) end_chunk(text.size());
  return records;
}

// As above, with a record for each element where the fields go through an array.
inline Records read_rows(const formats::Request& request, const formats::Layout& layout,
                         std::string_view input, size_t piece) {
  return read_in_pieces(layout, request.fields.size(), input, piece,
                        formats::ElementRows::make(request, layout).get());
}

}  // namespace tallyho::testing
