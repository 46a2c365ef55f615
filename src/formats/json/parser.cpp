#include "formats/json/parser.hpp"

#include <algorithm>

#include "formats/json/element_path.hpp"

namespace tallyho::formats {

JsonRecordQuery::JsonRecordQuery(const FormatType& type, const Request& request, size_t depth)
    : JsonQuery(type, request, depth), are_elements(depth != 0), url_fields(request) {
  check_arrays(request.fields);
  if (url_fields.empty()) return;
  for (const std::string_view name : kUrlNames) url_slots.push_back(paths.add_path(name));
}

void JsonParser::parse_rows(RecordBatch& batch, Arena& scratch, const auto& after) {
  const JsonRecordQuery& query = *query_;
  const bool is_plain = !query.are_elements && !query.paths.root().slot;
  for (size_t row = 0; row < batch.size; ++row) {
    const std::string_view record = batch.records[row];
    if (!(is_plain ? finder_.find(record) : find_with_whole(record))) {
      batch.verdicts[row] = std::ranges::all_of(record, is_json_space) ? Verdict::ignored : Verdict::bad;
      continue;
    }
    batch.verdicts[row] = Verdict::parsed;
    Column* column = batch.columns.data();
    for (const JsonQuery::Field& field : query.fields) {
      (*column++)[row] = query.value_of(field, finder_.values(), scratch);
    }
    after(row);
  }
}

void JsonParser::parse(RecordBatch& batch, Arena& scratch) {
  const UrlFields& url_fields = query_->url_fields;
  if (url_fields.empty()) return parse_rows(batch, scratch, [](size_t /*row*/) {});
  RowUrls found;
  parse_rows(batch, scratch, [&](size_t row) {
    if (url_fields.needs_url(batch, row)) found.add(row, url(scratch));
  });
  url_fields.complete(batch, found, scratch);
}

bool JsonParser::find_with_whole(std::string_view record) {
  if (query_->are_elements) return finder_.find_in_any(record);
  record = without_json_space(record);
  return is_json_container(record) && finder_.find_in_any(record);
}

std::string_view JsonParser::url(Arena& scratch) const {
  for (const size_t slot : query_->url_slots) {
    const std::string_view value = finder_.values().slots[slot];
    if (value.starts_with('"') && may_be_url(value.substr(1))) {
      return JsonQuery::text_of(value, finder_.values(), scratch);
    }
  }
  return kMissing;
}

}  // namespace tallyho::formats
